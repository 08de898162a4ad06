#include "reduction_simd.hpp"

namespace {
using namespace breakeven;

template <class T>
void kernel(const Chunk& chunk) {
  reduction::simd_kernel<reduction::Sum, T>(chunk);
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(kernel)})
