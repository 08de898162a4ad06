#include <breakeven/workload.hpp>

#include <cmath>

#include "scratch.hpp"

namespace {
using namespace breakeven;

// Halving keeps the summation shallow: one running float32 total stalls at 2^24. Within a block, four
// totals keep the adder busy.
template <class T, class Term>
T sum_of(const T* x, Index n, Term term) {
  if (n > 1024) {
    const Index half = round_up(n / 2, 4);
    return sum_of(x, half, term) + sum_of(x + half, n - half, term);
  }
  T totals[4] = {};
  Index i = 0;
  for (; i + 4 <= n; i += 4) {
    for (Index k = 0; k < 4; ++k) totals[k] += term(x[i + k]);
  }
  for (; i < n; ++i) totals[0] += term(x[i]);
  return (totals[0] + totals[1]) + (totals[2] + totals[3]);
}

template <class T>
void loop(const Chunk& chunk) {
  *chunk.out<T>("sum") = sum_of(chunk.in<T>("x"), chunk.items, [](T x) { return x; });
}

template <class T>
void magnitude(const Chunk& chunk) {
  *chunk.out<T>("sum") = sum_of(chunk.in<T>("x"), chunk.items, [](T x) { return std::abs(x); });
}

Problem plan(const Request& request) {
  const auto n = static_cast<double>(request.size);
  return {.items = request.size,
          .flops = n,
          // A mean other than zero lets the total grow, so that a sum which stalls is seen.
          .buffers = {{.name = "x", .values = {-0.5, 1.5}},
                      {.name = "sum", .role = Role::out, .mapping = partial()},
                      {.name = "block_sums", .role = Role::scratch, .mapping = whole(sum::max_blocks)},
                      {.name = "blocks_done", .role = Role::scratch, .mapping = whole(1), .type = Type::i32}},
          // The depth of the summation: runs of up to 512 additions, joined by a tree.
          .error = {.roundings = std::fmin(n, 512 + std::log2(n)), .exact_on_integers = true}};
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "sum", .family = "reduction", .formula = "s = x[0] + x[1] + ... + x[n-1]",
                   .stands_for_family = true, .parameters = {cuda_block()}, .plan = plan,
                   .loop = BREAKEVEN_LOOP(loop), .magnitude = BREAKEVEN_LOOP(magnitude))
