// A reduction's tuned CUDA kernel: wide loads, several in flight, warp shuffles, and a single launch.
#pragma once

#include <breakeven/cuda.cuh>

#include <algorithm>

#include "reduction.hpp"

namespace breakeven::reduction {

inline constexpr int loads_in_flight = 4;
inline constexpr int longest_run = 128;

template <class Policy, class T>
using StateOf = typename Policy::template State<T>;

template <class Policy, class T>
__device__ void join_warp(StateOf<Policy, T>& state) {
  for (int distance = cu::warp_size / 2; distance > 0; distance /= 2) {
    StateOf<Policy, T> other;
    for (int field = 0; field < Policy::fields; ++field)
      other.at[field] = __shfl_xor_sync(cu::all_lanes, state.at[field], distance);
    state.join(other);
  }
}

/// Leaves the block's result in its first warp. The whole block calls it.
template <class Policy, class T>
__device__ void join_block(StateOf<Policy, T>& state) {
  __shared__ T of_warp[Policy::fields][cu::warp_size];
  join_warp<Policy, T>(state);
  for (int field = 0; field < Policy::fields && threadIdx.x % cu::warp_size == 0; ++field) {
    of_warp[field][threadIdx.x / cu::warp_size] = state.at[field];
  }
  __syncthreads();
  state = {};
  for (int field = 0; field < Policy::fields && threadIdx.x < blockDim.x / cu::warp_size; ++field)
    state.at[field] = of_warp[field][threadIdx.x];
  __syncthreads();  // A second call reuses the shared array.
  join_warp<Policy, T>(state);
}

/// This thread's share. The block walks tiles of several packs per thread, and starts a new run now and then
/// so that a sum stays shallow.
template <class Policy, class T, int width>
__device__ StateOf<Policy, T> thread_share(const T* __restrict__ x, const T* __restrict__ y, Index n) {
  constexpr int packs = loads_in_flight / Policy::inputs;
  const Index row = Index{blockDim.x} * width;
  const Index tile = row * packs;
  StateOf<Policy, T> total;
  StateOf<Policy, T> run;
  int run_length = 0;
  Index start = blockIdx.x * tile;
  for (; start + tile <= n; start += gridDim.x * tile) {
    cu::Pack<T, width> xs[packs];
    cu::Pack<T, width> ys[packs];
    for (int k = 0; k < packs; ++k) {
      xs[k] = cu::load<width>(x + start + k * row + threadIdx.x * width);
      ys[k] = Policy::inputs == 2 ? cu::load<width>(y + start + k * row + threadIdx.x * width) : xs[k];
    }
    StateOf<Policy, T> of_tile;
    for (int k = 0; k < packs * width; ++k)
      of_tile.add(xs[k / width].at[k % width], ys[k / width].at[k % width]);
    run.join(of_tile);
    if (++run_length == longest_run) {
      total.join(run);
      run = {};
      run_length = 0;
    }
  }
  // At most one block arrives at a last, incomplete tile.
#pragma unroll 4
  for (Index i = start + threadIdx.x; i < n; i += blockDim.x) run.add(x[i], y[i]);
  total.join(run);
  return total;
}

/// The block that finishes last joins the others' results, in a fixed order.
template <class Policy, class T, int width>
__global__ void __launch_bounds__(1024)
    tuned_kernel(const T* x, const T* y, Index n, T* of_blocks, unsigned* blocks_done, T* result) {
  StateOf<Policy, T> state = thread_share<Policy, T, width>(x, y, n);
  join_block<Policy, T>(state);
  if (gridDim.x > 1) {
    bool last = false;
    if (threadIdx.x == 0) {
      for (int field = 0; field < Policy::fields; ++field)
        of_blocks[field * max_blocks + blockIdx.x] = state.at[field];
      __threadfence();
      // atomicInc wraps to zero at the last block, ready for the next launch.
      last = atomicInc(blocks_done, gridDim.x - 1) == gridDim.x - 1;
      __threadfence();
    }
    if (!__syncthreads_or(last)) return;
    state = {};
#pragma unroll 4
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) {
      StateOf<Policy, T> other;
      for (int field = 0; field < Policy::fields; ++field)
        other.at[field] = __ldcg(of_blocks + field * max_blocks + block);
      state.join(other);
    }
    join_block<Policy, T>(state);
  }
  for (int field = 0; field < Policy::fields && threadIdx.x == 0; ++field) result[field] = state.at[field];
}

template <class Policy, class T>
void launch_tuned(const Chunk& chunk) {
  const Arrays<Policy, T> arrays(chunk);
  const bool wide = cu::aligned_to_16(arrays.x, arrays.y);
  const auto kernel = wide ? tuned_kernel<Policy, T, cu::widest<T>> : tuned_kernel<Policy, T, 1>;
  const unsigned block = cu::block_size(chunk);
  const Index tiles =
      ceil_div(chunk.items, Index{block} * (loads_in_flight / Policy::inputs) * (wide ? cu::widest<T> : 1));
  const auto blocks = static_cast<unsigned>(std::min({tiles, 4 * cu::resident_blocks(block), max_blocks}));
  auto* blocks_done = reinterpret_cast<unsigned*>(chunk.out<std::int32_t>("blocks_done"));
  kernel<<<blocks, block, 0, cu::stream(chunk)>>>(arrays.x, arrays.y, chunk.items, chunk.out<T>("of_blocks"),
                                                  blocks_done, arrays.result);
}

}  // namespace breakeven::reduction
