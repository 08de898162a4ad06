#include "../sum/reduction_simd.hpp"
#include "dot.hpp"

namespace {
using namespace breakeven;

template <class T>
void kernel(const Chunk& chunk) {
  reduction::simd_kernel<reduction::Dot, T>(chunk);
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(kernel)})
