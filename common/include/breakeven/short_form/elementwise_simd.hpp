// The SIMD kernel of elementwise work.
#pragma once

#include <breakeven/short_form/expression.hpp>
#include <breakeven/simd.hpp>

namespace breakeven::generic {

struct Elementwise {
  template <class Expression, class T>
  static void run(const Chunk& chunk) {
    constexpr Index width = simd::width<T>;
    constexpr Index step = 4 * width;
    constexpr bool in_place = is_in_place<Expression>();
    const auto bound = bound_to<Expression, T>(chunk);
    T* out = chunk.out<T>(output_name<Expression>());
    const Index n = chunk.items;
    const bool prefetch = chunk.beyond_cache;
    // In place, the cache line has just been read, so a streaming store would save nothing.
    const simd::Writer<T> writer(out, !in_place && chunk.beyond_cache);
    const auto compute = [&](Index i) {
      writer.store(i, bound.on([&](int k) { return simd::load(bound.in[k] + i); }));
    };

    Index i = 0;
    for (; i + step <= n; i += step) {
      for (int k = 0; prefetch && k < bound.inputs; ++k) simd::prefetch_ahead(bound.in[k] + i, step);
      for (Index k = 0; k < step; k += width) compute(i + k);
    }
    for (; i + width <= n; i += width) compute(i);
    for (; i < n; ++i) out[i] = bound.at(i);
  }
};

}  // namespace breakeven::generic
