#include <breakeven/cuda.cuh>

namespace {
using namespace breakeven;

// One warp, 32 elements at a time.
__global__ void prefix(const std::int32_t* x, std::int64_t* y, const std::int64_t* carry_in,
                       std::int64_t* carry_out, Index n) {
  long long total = *carry_in;
  for (Index first = 0; first < n; first += cu::warp_size) {
    const Index i = first + threadIdx.x;
    long long sum = i < n ? x[i] : 0;
    for (unsigned distance = 1; distance < cu::warp_size; distance *= 2) {
      const long long before = __shfl_up_sync(cu::all_lanes, sum, distance);
      if (threadIdx.x >= distance) sum += before;
    }
    if (i < n) y[i] = total + sum;
    total += __shfl_sync(cu::all_lanes, sum, cu::warp_size - 1);
  }
  if (threadIdx.x == 0) *carry_out = total;
}

void launch(const Chunk& chunk) {
  prefix<<<1, cu::warp_size, 0, cu::stream(chunk)>>>(
      chunk.in<std::int32_t>("x"), chunk.out<std::int64_t>("y"), chunk.in<std::int64_t>("total"),
      chunk.out<std::int64_t>("total"), chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"plain", Kernels{}.with<std::int64_t>(launch)})
