#include <breakeven/simd.hpp>

namespace {
using namespace breakeven;

// Two adders with a latency of four cycles need eight independent totals.
constexpr Index chains = 8;
constexpr Index longest_run = 256;

// The sum of `steps` times `chains` batches. Halving keeps the summation shallow.
template <class T>
simd::Batch<T> sum_steps(const T* x, Index steps, bool prefetch) {
  constexpr Index step = chains * simd::width<T>;
  if (steps > longest_run) {
    const Index half = steps / 2;
    const auto first = sum_steps(x, half, prefetch);
    return first + sum_steps(x + half * step, steps - half, prefetch);
  }
  simd::Batch<T> totals[chains];
  for (auto& total : totals) total = T{0};
  for (Index i = 0; i < steps * step; i += step) {
    if (prefetch) simd::prefetch_ahead(x + i, step);
    for (Index k = 0; k < chains; ++k) totals[k] += simd::load(x + i + k * simd::width<T>);
  }
  return ((totals[0] + totals[1]) + (totals[2] + totals[3])) + ((totals[4] + totals[5]) + (totals[6] + totals[7]));
}

template <class T>
void sum(const Chunk& chunk) {
  constexpr Index width = simd::width<T>;
  const T* x = chunk.in<T>("x");
  const Index steps = chunk.items / (chains * width);
  Index i = steps * chains * width;
  simd::Batch<T> batches(T{0});
  for (; i + width <= chunk.items; i += width) batches += simd::load(x + i);
  T rest = 0;
  for (; i < chunk.items; ++i) rest += x[i];
  *chunk.out<T>("sum") = simd::add_lanes(sum_steps(x, steps, chunk.beyond_cache) + batches) + rest;
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(sum)})
