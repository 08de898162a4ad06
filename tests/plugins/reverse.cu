#include <breakeven/cuda.cuh>

namespace {
using namespace breakeven;

__global__ void reverse(const std::int32_t* x, std::int32_t* y, Index n) {
  const Index i = cu::thread_index();
  if (i < n) y[i] ^= x[n - 1 - i];
}

void launch(const Chunk& chunk) {
  reverse<<<cu::blocks_for(chunk.items, 256), 256, 0, cu::stream(chunk)>>>(
      chunk.in<std::int32_t>("x"), chunk.out<std::int32_t>("y"), chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"plain", Kernels{}.with<std::int32_t>(launch)})
