#include <breakeven/cuda.cuh>

#include <algorithm>

#include "scratch.hpp"

namespace {
using namespace breakeven;

constexpr int loads_in_flight = 4;
constexpr int longest_run = 128;

// This thread's share of x. The block walks tiles of `loads_in_flight` packs per thread, and starts a new
// run now and then so that the summation stays shallow.
template <class T, int width>
__device__ T thread_sum(const T* __restrict__ x, Index n) {
  const Index row = Index{blockDim.x} * width;
  const Index tile = row * loads_in_flight;
  T total = 0;
  T run = 0;
  int run_length = 0;
  Index start = blockIdx.x * tile;
  for (; start + tile <= n; start += gridDim.x * tile) {
    cuda::Pack<T, width> packs[loads_in_flight];
    for (int k = 0; k < loads_in_flight; ++k)
      packs[k] = cuda::load<width>(x + start + k * row + threadIdx.x * width);
    T of_tile = 0;
    for (const auto& pack : packs) {
      for (const T element : pack.at) of_tile += element;
    }
    run += of_tile;
    if (++run_length == longest_run) {
      total += run;
      run = 0;
      run_length = 0;
    }
  }
  // At most one block arrives at a last, incomplete tile.
#pragma unroll 4
  for (Index i = start + threadIdx.x; i < n; i += blockDim.x) run += x[i];
  return total + run;
}

// One launch: the block that finishes last adds up the others' sums, in a fixed order.
template <class T, int width>
__global__ void sum_kernel(const T* __restrict__ x, Index n, T* block_sums, unsigned* blocks_done,
                           T* result) {
  T total = cuda::sum_over_block(thread_sum<T, width>(x, n));
  if (gridDim.x > 1) {
    bool last = false;
    if (threadIdx.x == 0) {
      block_sums[blockIdx.x] = total;
      __threadfence();
      // atomicInc wraps to zero at the last block, ready for the next launch.
      last = atomicInc(blocks_done, gridDim.x - 1) == gridDim.x - 1;
      __threadfence();
    }
    if (!__syncthreads_or(last)) return;
    total = 0;
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) total += __ldcg(block_sums + i);
    total = cuda::sum_over_block(total);
  }
  if (threadIdx.x == 0) *result = total;
}

template <class T>
void launch(const Chunk& chunk) {
  const T* x = chunk.in<T>("x");
  const bool wide = cuda::aligned_to_16(x);
  const auto kernel = wide ? sum_kernel<T, cuda::widest<T>> : sum_kernel<T, 1>;
  const unsigned block = cuda::block_size(chunk);
  const Index tiles = ceil_div(chunk.items, Index{block} * loads_in_flight * (wide ? cuda::widest<T> : 1));
  const auto blocks =
      static_cast<unsigned>(std::min({tiles, 4 * cuda::resident_blocks(block), sum::max_blocks}));
  auto* blocks_done = reinterpret_cast<unsigned*>(chunk.out<std::int32_t>("blocks_done"));
  kernel<<<blocks, block, 0, cuda::stream(chunk)>>>(x, chunk.items, chunk.out<T>("block_sums"), blocks_done,
                                                    chunk.out<T>("sum"));
}

}  // namespace

BREAKEVEN_VARIANTS({"tuned", BREAKEVEN_REALS(launch)})
