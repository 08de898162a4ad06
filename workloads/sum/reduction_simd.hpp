// A reduction's SIMD kernel.
#pragma once

#include <breakeven/simd.hpp>

#include "reduction.hpp"

namespace breakeven::reduction {

/// It reads four streams at once, from one input or two, since a core fetches more from several than from
/// one. Two units with a latency of four cycles need eight independent values.
template <class Policy, class T>
struct Walk {
  using State = typename Policy::template State<simd::Batch<T>>;
  static constexpr Index parts = 4 / Policy::inputs;
  static constexpr Index chains = 8 / Policy::fields / parts;
  static constexpr Index step = chains * simd::width<T>;
  static constexpr Index longest_run = 256;

  Index part_length;
  bool prefetch;

  /// `steps` steps into each part. Halving keeps a sum shallow.
  State run(const T* x, const T* y, Index steps) const {
    if (steps > longest_run) {
      const Index half = steps / 2;
      State first = run(x, y, half);
      first.join(run(x + half * step, y + half * step, steps - half));
      return first;
    }
    // Made one by one: the loop of a default initialisation is not unrolled early either.
    auto states = []<std::size_t... k>(std::index_sequence<k...>) {
      return std::array{(static_cast<void>(k), State{})...};
    }
    (std::make_index_sequence<parts * chains>{});
    for (Index i = 0; i < steps * step; i += step) {
      BREAKEVEN_UNROLL
      for (Index k = 0; k < parts * chains; ++k) {
        const Index at = i + k / chains * part_length + k % chains * simd::width<T>;
        if (prefetch && k % chains == 0) {
          simd::prefetch_ahead(x + at, step);
          if (Policy::inputs == 2) simd::prefetch_ahead(y + at, step);
        }
        states[k].add(simd::load(x + at), simd::load(y + at));
      }
    }
    BREAKEVEN_UNROLL
    for (Index k = 1; k < parts * chains; ++k) states[0].join(states[k]);
    return states[0];
  }
};

template <class Policy, class T>
typename Policy::template State<T> reduce_in_lanes(const T* x, const T* y, Index n, bool beyond_cache) {
  using Walker = Walk<Policy, T>;
  using Scalar = typename Policy::template State<T>;
  constexpr Index width = simd::width<T>;
  const Index steps = n / (Walker::parts * Walker::step);
  auto wide = Walker{steps * Walker::step, beyond_cache}.run(x, y, steps);
  Index i = steps * Walker::step * Walker::parts;
  for (; i + width <= n; i += width) wide.add(simd::load(x + i), simd::load(y + i));

  // Joining neighbouring lanes log2(width) times leaves the whole in each.
  BREAKEVEN_UNROLL
  for (Index lanes = width; lanes > 1; lanes /= 2) {
    auto odd = wide;
    for (int field = 0; field < Policy::fields; ++field) {
      odd.at[field] = simd::shuffle<simd::EveryOther<1>>(wide.at[field], wide.at[field]);
      wide.at[field] = simd::shuffle<simd::EveryOther<0>>(wide.at[field], wide.at[field]);
    }
    wide.join(odd);
  }
  Scalar total;
  for (int field = 0; field < Policy::fields; ++field) simd::store_first(&total.at[field], wide.at[field], 1);
  for (; i < n; ++i) total.add(x[i], y[i]);
  return total;
}

template <class Policy, class T>
void simd_kernel(const Chunk& chunk) {
  const Arrays<Policy, T> arrays(chunk);
  const auto total = reduce_in_lanes<Policy>(arrays.x, arrays.y, chunk.items, chunk.beyond_cache);
  for (int field = 0; field < Policy::fields; ++field) arrays.result[field] = total.at[field];
}

}  // namespace breakeven::reduction
