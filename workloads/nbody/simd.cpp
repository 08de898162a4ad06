// A lane stands for a body that is pulled, and the pulling bodies pass by one at a time.
#include <breakeven/simd.hpp>

#include <algorithm>
#include <cfloat>

#include "gravity.hpp"

namespace {
using namespace breakeven;
using nbody::Triple;
using simd::Batch;
using simd::width;

// The hardware's estimate of 1 / sqrt, good to 12 or 14 bits, where there is one.
Batch<float> rough_reciprocal_root(Batch<float> x) {
#if defined(__AVX512F__)
  return _mm512_rsqrt14_ps(x);
#elif defined(__AVX__)
  return _mm256_rsqrt_ps(x);
#elif defined(__SSE2__)
  return _mm_rsqrt_ps(x);
#else
  return Batch<float>(1) / xsimd::sqrt(x);
#endif
}

// What `OverCube` leaves out, and the totals get once.
template <class T>
constexpr T last_factor = sizeof(T) == 4 ? -1.5 : 1;

struct OverCube {
  // One Newton step, taken on the cube itself: -1.5 y^3 (r2 y^2 - 5/3). That is several times as
  // fast as a square root and a division.
  Batch<float> operator()(Batch<float> mass, Batch<float> r2) const {
    const Batch<float> y = rough_reciprocal_root(r2);
    const Batch<float> y2 = y * y;
    return (mass * y) * (y2 * multiply_add(r2, y2, Batch<float>(-5.0F / 3)));
  }
  Batch<double> operator()(Batch<double> mass, Batch<double> r2) const {
#ifdef __AVX512F__
    // y^3 (1 - e)^-1.5, with e = 1 - r2 y^2 below 2^-13. The series leaves out less than 2^-63.
    using V = Batch<double>;
    // Infinity would meet its reciprocal.
    r2 = xsimd::min(r2, V(DBL_MAX));
    const V y = _mm512_rsqrt14_pd(r2);
    const V y2 = y * y;
    const V e = xsimd::fnma(r2, y2, V(1));
    V series(315.0 / 128);
    for (const double factor : {35.0 / 16, 15.0 / 8, 1.5, 1.0})
      series = multiply_add(series, e, V(factor));
    return (mass * y) * (y2 * series);
#else
    return mass / (r2 * xsimd::sqrt(r2));
#endif
  }
};

template <class T>
void accelerations(const Chunk& chunk) {
  const Index n = chunk.problem->items;
  const T softening = chunk.value<T>("softening");
  const T* bodies = chunk.in<T>("bodies");
  T* a = chunk.out<T>("a");
  // Two batches share each body's loads, and fill each other's waits.
  constexpr Index group = 2 * width<T>;
  for (Index i = 0; i < chunk.items; i += group) {
    const Index count = std::min(group, chunk.items - i);
    T lanes[3][group];
    for (Index k = 0; k < 3 * group; ++k)
      lanes[k % 3][k / 3] = bodies[4 * (chunk.begin + i + std::min(k / 3, count - 1)) + k % 3];
    const auto half = [&](Index from) {
      return Triple<Batch<T>>{simd::load(lanes[0] + from), simd::load(lanes[1] + from),
                              simd::load(lanes[2] + from)};
    };
    const Triple<Batch<T>> low = half(0);
    const Triple<Batch<T>> high = half(width<T>);

    Triple<Batch<T>> totals[2];
    for (Index first = 0; first < n; first += nbody::run_length) {
      Triple<Batch<T>> on_low;
      Triple<Batch<T>> on_high;
      for (Index j = first; j < std::min(n, first + nbody::run_length); ++j) {
        nbody::pull(on_low, low, bodies + 4 * j, softening * softening, OverCube{});
        nbody::pull(on_high, high, bodies + 4 * j, softening * softening, OverCube{});
      }
      add(totals[0], on_low);
      add(totals[1], on_high);
    }

    for (Index h = 0; h < 2; ++h) {
      totals[h].x.store_unaligned(lanes[0] + h * width<T>);
      totals[h].y.store_unaligned(lanes[1] + h * width<T>);
      totals[h].z.store_unaligned(lanes[2] + h * width<T>);
    }
    for (Index k = 0; k < 3 * count; ++k) a[3 * i + k] = last_factor<T> * lanes[k % 3][k / 3];
  }
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(accelerations)})
