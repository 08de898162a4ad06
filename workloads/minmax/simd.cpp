#include "../sum/reduction_simd.hpp"
#include "minmax.hpp"

namespace {
using namespace breakeven;

template <class T>
void kernel(const Chunk& chunk) {
  reduction::simd_kernel<reduction::MinMax, T>(chunk);
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(kernel)})
