#include <breakeven/cuda.cuh>

#include <climits>

namespace {
using namespace breakeven;

// One block.
__global__ void extremes(const int* x, const int* base, int* range, Index n) {
  __shared__ int shared[2];
  if (threadIdx.x < 2) shared[threadIdx.x] = threadIdx.x == 0 ? INT_MAX : INT_MIN;
  __syncthreads();
  int least = INT_MAX;
  int most = INT_MIN;
  for (Index i = threadIdx.x; i < n; i += blockDim.x) {
    least = min(least, x[i] - base[i]);
    most = max(most, x[i] - base[i]);
  }
  atomicMin(&shared[0], least);
  atomicMax(&shared[1], most);
  __syncthreads();
  if (threadIdx.x < 2) range[threadIdx.x] = shared[threadIdx.x];
}

void launch(const Chunk& chunk) {
  extremes<<<1, 256, 0, cu::stream(chunk)>>>(chunk.in<int>("x"), chunk.in<int>("base"),
                                             chunk.out<int>("range"), chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"plain", Kernels{}.with<std::int32_t>(launch)})
