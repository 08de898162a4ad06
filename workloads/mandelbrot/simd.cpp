#include <breakeven/simd.hpp>

#include <algorithm>

#include "orbit.hpp"

namespace {
using namespace breakeven;
using simd::Batch;
using simd::width;

// A step waits for the one before, so several batches go side by side, until the last lane has escaped.
constexpr Index chains = sizeof(Batch<float>) == 64 ? 4 : 3;
constexpr int steps_between_looks = 4;

// The counts are held in T, which is exact up to 2^24 and shares the comparison's mask.
template <class T>
[[gnu::noinline]] void count_steps(const T* reals, T imaginary, int iterations, T* result) {
  using V = Batch<T>;
  V x[chains];
  V y[chains];
  V counts[chains];
  typename V::batch_bool_type inside[chains];
  BREAKEVEN_UNROLL
  for (Index c = 0; c < chains; ++c) {
    x[c] = y[c] = counts[c] = V(0);
    inside[c] = x[c] == y[c];
  }
  // It may go a few steps too far, which the caller takes back.
  for (int done = 0; done < iterations; done += steps_between_looks) {
    BREAKEVEN_UNROLL
    for (Index k = 0; k < steps_between_looks * chains; ++k) {
      const Index c = k % chains;
      inside[c] =
          inside[c] & mandelbrot::advance<T>(x[c], y[c], simd::load(reals + c * width<T>), V(imaginary));
      counts[c] = simd::add_where(inside[c], counts[c], V(1));
    }
    auto any_inside = inside[0];
    BREAKEVEN_UNROLL
    for (Index c = 1; c < chains; ++c) any_inside = any_inside | inside[c];
    if (!xsimd::any(any_inside)) break;
  }
  BREAKEVEN_UNROLL
  for (Index c = 0; c < chains; ++c) counts[c].store_unaligned(result + c * width<T>);
}

template <class T>
void counts(const Chunk& chunk) {
  constexpr Index group = chains * width<T>;
  const mandelbrot::View<T> view(chunk);
  auto& reals = chunk.state<std::vector<T>>(round_up(view.side, group));
  for (Index j = 0; j < std::ssize(reals); ++j) reals[j] = view.real(j);
  for (Index i = 0; i < view.rows; ++i) {
    for (Index first = 0; first < view.side; first += group) {
      T steps[group];
      count_steps(&reals[first], view.imaginary(i), view.iterations, steps);
      for (Index j = 0; j < std::min(group, view.side - first); ++j)
        view.counts[i * view.side + first + j] = std::min(static_cast<int>(steps[j]), view.iterations);
    }
  }
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(counts)})
