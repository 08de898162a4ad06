#include <breakeven/simd.hpp>

#include <numeric>

namespace {
using namespace breakeven;

void kernel(const Chunk& chunk) {
  constexpr Index width = simd::width<std::int64_t>;
  const auto* x = chunk.in<std::int64_t>("x");
  auto* y = chunk.out<std::int64_t>("y");
  const Index n = chunk.items;
  Index i = 0;
  for (; i + width <= n; i += width) {
    auto sums = simd::load(x + i);
    for (Index k = 1; k < 7; ++k) sums += simd::load(x + i + k);
    sums.store_unaligned(y + i);
  }
  for (; i < n; ++i) y[i] = std::accumulate(x + i, x + i + 7, std::int64_t{0});
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", Kernels{}.with<std::int64_t>(kernel)})
