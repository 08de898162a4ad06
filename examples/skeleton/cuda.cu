// One chunk, enqueued on its stream. The harness allocates, copies, waits, and checks for errors.
#include <breakeven/cuda.cuh>

namespace {
using namespace breakeven;

template <class T>
__global__ void kernel(T scale, const T* x, T* y, Index n) {
  const Index i = cu::thread_index();
  if (i < n) y[i] = scale * x[i] * x[i];
}

template <class T>
void launch(const Chunk& chunk) {
  const unsigned block = cu::block_size(chunk);
  kernel<<<cu::blocks_for(chunk.items, block), block, 0, cu::stream(chunk)>>>(
      chunk.value<T>("scale"), chunk.in<T>("x"), chunk.out<T>("y"), chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"plain", BREAKEVEN_REALS(launch)})
