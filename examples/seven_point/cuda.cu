#include <breakeven/cuda.cuh>

namespace {
using namespace breakeven;

// Each thread reads its seven inputs itself, and the cache serves six of them.
__global__ void from_global(const std::int64_t* x, std::int64_t* y, Index n) {
  const Index i = cu::thread_index();
  if (i >= n) return;
  std::int64_t sum = 0;
  for (int k = 0; k < 7; ++k) sum += x[i + k];
  y[i] = sum;
}

// The block reads each input once, into shared memory.
__global__ void from_shared(const std::int64_t* x, std::int64_t* y, Index n) {
  __shared__ std::int64_t tile[1024 + 6];
  const Index first = Index{blockIdx.x} * blockDim.x;
  for (unsigned k = threadIdx.x; k < blockDim.x + 6 && first + k < n + 6; k += blockDim.x)
    tile[k] = x[first + k];
  __syncthreads();
  if (first + threadIdx.x >= n) return;
  std::int64_t sum = 0;
  for (int k = 0; k < 7; ++k) sum += tile[threadIdx.x + k];
  y[first + threadIdx.x] = sum;
}

template <bool shared>
void launch(const Chunk& chunk) {
  const auto kernel = shared ? from_shared : from_global;
  const unsigned block = cu::block_size(chunk);
  kernel<<<cu::blocks_for(chunk.items, block), block, 0, cu::stream(chunk)>>>(
      chunk.in<std::int64_t>("x"), chunk.out<std::int64_t>("y"), chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"global", Kernels{}.with<std::int64_t>(launch<false>)},
                   {"shared", Kernels{}.with<std::int64_t>(launch<true>)})
