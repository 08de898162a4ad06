#include <breakeven/simd.hpp>

namespace {
using namespace breakeven;
using simd::Batch;
using simd::width;

// Two adders with a latency of four cycles need eight independent totals. Four take each half of the array,
// since a core fetches more from two streams than from one.
constexpr Index chains = 4;
constexpr Index longest_run = 256;

// The sum of `steps` times `chains` batches at both `x` and `y`. Halving keeps the summation shallow.
template <class T>
Batch<T> sum_steps(const T* x, const T* y, Index steps, bool prefetch) {
  constexpr Index step = chains * width<T>;
  if (steps > longest_run) {
    const Index half = steps / 2;
    const Batch<T> first = sum_steps(x, y, half, prefetch);
    return first + sum_steps(x + half * step, y + half * step, steps - half, prefetch);
  }
  Batch<T> of_x[chains];
  Batch<T> of_y[chains];
  BREAKEVEN_UNROLL
  for (Index k = 0; k < chains; ++k) of_x[k] = of_y[k] = T{0};
  for (Index i = 0; i < steps * step; i += step) {
    if (prefetch) {
      simd::prefetch_ahead(x + i, step);
      simd::prefetch_ahead(y + i, step);
    }
    BREAKEVEN_UNROLL
    for (Index k = 0; k < chains; ++k) {
      of_x[k] += simd::load(x + i + k * width<T>);
      of_y[k] += simd::load(y + i + k * width<T>);
    }
  }
  return ((of_x[0] + of_x[1]) + (of_x[2] + of_x[3])) + ((of_y[0] + of_y[1]) + (of_y[2] + of_y[3]));
}

template <class T>
void sum(const Chunk& chunk) {
  const T* x = chunk.in<T>("x");
  const Index steps = chunk.items / (2 * chains * width<T>);
  const Index half = steps * chains * width<T>;
  Batch<T> total = sum_steps(x, x + half, steps, chunk.beyond_cache);
  Index i = 2 * half;
  for (; i + width<T> <= chunk.items; i += width<T>) total += simd::load(x + i);
  T rest = 0;
  for (; i < chunk.items; ++i) rest += x[i];
  *chunk.out<T>("sum") = simd::add_lanes(total) + rest;
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(sum)})
