#include <breakeven/simd.hpp>

namespace {
using namespace breakeven;

template <class T>
void axpy(const Chunk& chunk) {
  constexpr Index width = simd::width<T>;
  constexpr Index step = 4 * width;
  const T a = chunk.value<T>("a");
  const T* x = chunk.in<T>("x");
  T* y = chunk.out<T>("y");
  const Index n = chunk.items;
  const bool prefetch = chunk.beyond_cache;
  const auto update = [&](Index i) {
    xsimd::fma(simd::Batch<T>(a), simd::load(x + i), simd::load(y + i)).store_unaligned(y + i);
  };

  Index i = 0;
  for (; i + step <= n; i += step) {
    if (prefetch) {
      simd::prefetch_ahead(x + i, step);
      simd::prefetch_ahead(y + i, step);
    }
    for (Index k = 0; k < step; k += width) update(i + k);
  }
  for (; i + width <= n; i += width) update(i);
  for (; i < n; ++i) y[i] = a * x[i] + y[i];
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(axpy)})
