// For a reduction's description: its scalar loop, its buffers and its bound.
#pragma once

#include <breakeven/workload.hpp>

#include "reduction.hpp"

namespace breakeven::reduction {

/// Halving keeps a sum shallow: one running float32 total stalls at 2^24. Within a run, four states keep the
/// arithmetic unit busy.
template <class State, class T>
State reduce(const T* x, const T* y, Index n, bool absolute) {
  if (n > 1024) {
    const Index half = round_up(n / 2, 4);
    auto first = reduce<State>(x, y, half, absolute);
    first.join(reduce<State>(x + half, y + half, n - half, absolute));
    return first;
  }
  State states[4];
  Index i = 0;
  for (; !absolute && i + 4 <= n; i += 4) {
    for (Index k = 0; k < 4; ++k) states[k].add(x[i + k], y[i + k]);
  }
  for (; i < n; ++i) absolute ? states[0].add(std::abs(x[i]), std::abs(y[i])) : states[0].add(x[i], y[i]);
  states[0].join(states[1]);
  states[2].join(states[3]);
  states[0].join(states[2]);
  return states[0];
}

/// Over the inputs' absolute values, it gives the magnitude of a sum.
template <class Policy, class T>
void loop(const Chunk& chunk, bool absolute = false) {
  const Arrays<Policy, T> arrays(chunk);
  const auto state = reduce<typename Policy::template State<T>>(arrays.x, arrays.y, chunk.items, absolute);
  for (int field = 0; field < Policy::fields; ++field) arrays.result[field] = state.at[field];
}

template <class Policy>
Problem plan(const Request& request, double flops_per_element) {
  const auto n = static_cast<double>(request.size);
  // A mean other than zero lets a total grow, so that a sum which stalls is seen.
  const Values values{-0.5, 1.5};
  Problem problem{.items = request.size,
                  .flops = flops_per_element * n,
                  .buffers = {{.name = "x", .values = values}},
                  // The depth of the summation: runs of up to 512 additions, joined by a tree.
                  .error = {.roundings = std::fmin(n + 1, 512 + std::log2(n)), .exact_on_integers = true}};
  if (Policy::inputs == 2) problem.buffers.push_back({.name = "y", .values = values});
  problem.buffers.push_back({.name = "result",
                             .role = Role::out,
                             .mapping = partial(Policy::fields),
                             .shape = {1, Policy::fields}});
  problem.buffers.push_back({.name = "of_blocks",
                             .role = Role::scratch,
                             .mapping = whole(max_blocks * Policy::fields),
                             .device_only = true});
  problem.buffers.push_back({.name = "blocks_done",
                             .role = Role::scratch,
                             .mapping = whole(1),
                             .type = Type::i32,
                             .device_only = true});
  return problem;
}

}  // namespace breakeven::reduction
