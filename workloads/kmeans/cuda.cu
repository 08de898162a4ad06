// A step is two launches. The first labels the points and adds each to its cluster's sums, and the
// second moves the centres.
#include <breakeven/cuda.cuh>

#include "clustering.hpp"

namespace {
using namespace breakeven;
using kmeans::Clustering;

constexpr int threads = 256;
// What a block may have on every card, less its lists.
constexpr std::size_t most_shared_bytes = 46 << 10;

// GPUs before Pascal cannot do that for a double, so a thread tries until no other has come
// between.
__device__ __forceinline__ void add_atomically(double* total, double term) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
  auto* bits = reinterpret_cast<unsigned long long*>(total);
  for (unsigned long long seen = *bits, before = ~seen; seen != before;) {
    before = seen;
    seen = atomicCAS(bits, before, __double_as_longlong(__longlong_as_double(before) + term));
  }
#else
  atomicAdd(total, term);
#endif
}

// A block for each centre. It leaves the sums at zero for the next step.
template <class T>
__global__ void move_centres(Clustering<T> of, double* sums, Index step) {
  double* own = sums + blockIdx.x * (of.dim + 1);
  const double count = own[of.dim];
  for (int d = threadIdx.x; d < of.dim; d += blockDim.x)
    of.move(step, blockIdx.x, d, own[d], count);
  __syncthreads();
  for (int d = threadIdx.x; d <= of.dim; d += blockDim.x) own[d] = 0;
}

template <class T>
__global__ void assign_from_global(Clustering<T> of, double* sums) {
  const Index i = cu::thread_index();
  if (i >= of.n) return;
  const T* point = of.points + i * of.dim;
  const int label = of.labels[i] = kmeans::nearest_of(point, of.centres, of.k, of.dim);
  double* own = sums + label * (of.dim + 1);
  for (int d = 0; d < of.dim; ++d) add_atomically(own + d, static_cast<double>(point[d]));
  add_atomically(own + of.dim, 1.0);
}

// The point and the centres are padded with zeros to `padded` coordinates. One load of 16 bytes
// gives the whole warp several of a centre's.
template <int padded, class T>
__device__ __forceinline__ int nearest_in_registers(const T* point, const T* centres, int k,
                                                    int dim) {
  constexpr int width = cu::widest<T>;
  T x[padded];
  if (dim == padded && reinterpret_cast<std::uintptr_t>(point) % 16 == 0) {
#pragma unroll
    for (int d = 0; d < padded; d += width) {
      const auto pack = cu::load<width>(point + d);
      for (int e = 0; e < width; ++e) x[d + e] = pack.at[e];
    }
  } else {
#pragma unroll
    for (int d = 0; d < padded; ++d) x[d] = d < dim ? point[d] : T{0};
  }

  int nearest = 0;
  T least = INFINITY;
#pragma unroll 4
  for (int c = 0; c < k; ++c) {
    T sum = 0;
#pragma unroll
    for (int d = 0; d < padded; d += width) {
      const auto pack = cu::load<width>(centres + c * padded + d);
      for (int e = 0; e < width; ++e)
        sum = multiply_add(x[d + e] - pack.at[e], x[d + e] - pack.at[e], sum);
    }
    nearest = sum < least ? c : nearest;
    least = sum < least ? sum : least;
  }
  return nearest;
}

// Each cluster's points form a list, from `firsts` through `nexts`. A thread follows one list for
// one coordinate, so no two add to the same sum. Shared memory has no fast atomic for a double.
template <class T>
__device__ __forceinline__ void add_up_lists(const Clustering<T>& of, const T* points, int stride,
                                             const int* firsts, const int* nexts, double* sums) {
  for (int e = threadIdx.x; e < of.k * stride; e += threads) {
    const int d = e % stride;
    if (d >= of.dim) continue;
    double total = 0;
    int count = 0;
    for (int p = firsts[e / stride]; p >= 0; p = nexts[p], ++count) total += points[p * of.dim + d];
    double* own = sums + e / stride * (of.dim + 1);
    own[d] += total;
    if (d == 0) own[of.dim] += count;
  }
}

// Shared memory has the block's own sums, the first point of each list, and the centres. Without
// `padded`, a thread reads its point from global memory again for each centre.
template <class T, int padded>
__global__ void __launch_bounds__(threads) assign_through_shared(Clustering<T> of, double* sums) {
  extern __shared__ double memory[];
  __shared__ int nexts[threads];
  const int stride = padded > 0 ? padded : of.dim;
  int* firsts = reinterpret_cast<int*>(memory + round_up(of.sums_count(), 2));
  T* centres = reinterpret_cast<T*>(firsts + round_up(of.k, 4));
  for (int e = threadIdx.x; e < of.sums_count(); e += threads) memory[e] = 0;
  for (int e = threadIdx.x; e < of.k * stride; e += threads)
    centres[e] = e % stride < of.dim ? of.centres[e / stride * of.dim + e % stride] : T{0};

  for (Index first = Index{blockIdx.x} * threads; first < of.n; first += cu::thread_count()) {
    const T* points = of.points + first * of.dim;
    const int count = min(of.n - first, Index{threads});
    __syncthreads();
    for (int c = threadIdx.x; c < of.k; c += threads) firsts[c] = -1;
    __syncthreads();
    if (static_cast<int>(threadIdx.x) < count) {
      const T* point = points + threadIdx.x * of.dim;
      int label = 0;
      if constexpr (padded > 0) {
        label = nearest_in_registers<padded>(point, centres, of.k, of.dim);
      } else {
        label = kmeans::nearest_of(point, centres, of.k, of.dim);
      }
      of.labels[first + threadIdx.x] = label;
      nexts[threadIdx.x] = atomicExch(firsts + label, static_cast<int>(threadIdx.x));
    }
    __syncthreads();
    add_up_lists(of, points, stride, firsts, nexts, memory);
  }
  __syncthreads();
  for (int e = threadIdx.x; e < of.sums_count(); e += threads) {
    if (memory[e] != 0) add_atomically(sums + e, memory[e]);
  }
}

template <class T>
void take_steps(const Chunk& chunk, void (*assign)(Clustering<T>, double*), Index most_blocks,
                std::size_t shared_bytes) {
  const Clustering<T> of(chunk);
  double* sums = chunk.out<double>("sums");
  const auto blocks =
      static_cast<unsigned>(std::min<Index>(cu::blocks_for(of.n, threads), most_blocks));
  chunk.for_each_step([&](const Chunk& step) {
    if (step.step == 0)
      cu::check(cudaMemcpyAsync(of.centres, of.points, sizeof(T) * of.k * of.dim,
                                cudaMemcpyDeviceToDevice, cu::stream(step)));
    assign<<<blocks, threads, shared_bytes, cu::stream(step)>>>(of, sums);
    move_centres<<<of.k, 2 * cu::warp_size, 0, cu::stream(step)>>>(of, sums, step.step);
  });
}

template <class T>
void naive(const Chunk& chunk) {
  take_steps<T>(chunk, assign_from_global<T>, chunk.items, 0);
}

// Where the centres do not fit shared memory, the naive kernel takes over.
template <class T, int padded = 0>
void shared(const Chunk& chunk) {
  const Clustering<T> of(chunk);
  // The compiler may read the last centre in whole packs of 16 bytes.
  const std::size_t bytes = sizeof(double) * round_up(of.sums_count(), 2) +
                            sizeof(int) * round_up(of.k, 4) +
                            sizeof(T) * round_up(of.k * std::max(padded, of.dim), cu::widest<T>);
  if (bytes > most_shared_bytes) return naive<T>(chunk);
  static const Index blocks_each =
      cu::blocks_per_multiprocessor(assign_through_shared<T, padded>, threads);
  take_steps<T>(chunk, assign_through_shared<T, padded>, blocks_each * cu::multiprocessors(),
                bytes);
}

template <class T>
void registers(const Chunk& chunk) {
  const int dim = chunk.value<int>("dim");
  if (dim <= 4) return shared<T, 4>(chunk);
  if (dim <= 16) return shared<T, 16>(chunk);
  dim <= 32 ? shared<T, 32>(chunk) : shared<T>(chunk);
}

}  // namespace

BREAKEVEN_VARIANTS(
    {"registers", BREAKEVEN_REALS(registers),
     "A thread keeps its point in registers, so it reads it once and not once for each centre."},
    {"shared", BREAKEVEN_REALS(shared),
     "Each block has the centres, and sums of its own, in shared memory, so far fewer atomics "
     "meet."},
    {"naive", BREAKEVEN_REALS(naive),
     "A thread labels its point, and adds it to the sums by atomics in global memory."})
