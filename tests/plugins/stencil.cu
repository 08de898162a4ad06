#include <breakeven/cuda.cuh>

namespace {
using namespace breakeven;

__global__ void stencil(const std::int64_t* x, std::int64_t* y, Index begin, Index n) {
  const Index i = cu::thread_index();
  if (i < n) y[i] = (begin + i >= 2 ? x[i - 2] : 0) + 2 * x[i] + 3 * x[i + 3];
}

void launch(const Chunk& chunk) {
  stencil<<<cu::blocks_for(chunk.items, 256), 256, 0, cu::stream(chunk)>>>(
      chunk.in<std::int64_t>("x"), chunk.out<std::int64_t>("y"), chunk.begin, chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"plain", Kernels{}.with<std::int64_t>(launch)})
