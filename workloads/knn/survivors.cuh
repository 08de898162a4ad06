// The second half of the GPU's screen, with a block for each query. It examines the groups that
// score best, which gives a limit, and then every group that this limit does not rule out. To
// examine is to compute the squares by differences, exactly as the plain kernel does.
#pragma once

#include "scores.cuh"

namespace breakeven::knn {

inline constexpr int examining_warps = 8;
inline constexpr int examining_threads = examining_warps * cu::warp_size;
static_assert(group_rows == cu::warp_size && 2 * most_screened_k <= examining_threads);

template <class T>
struct Candidate {
  T square;
  int row;

  __device__ bool is_before(const Candidate& other) const {
    return square < other.square || (square == other.square && row < other.row);
  }
};

/// What the two kernels read, and pass from one to the other.
template <class T>
struct Examination {
  const T* queries = nullptr;
  const T* database = nullptr;
  int rows = 0;
  int dim = 0;
  int k = 0;
  /// For each query: `k` candidates, and how many of `most_survivors` groups it has.
  Candidate<T>* lists = nullptr;
  int* survivor_counts = nullptr;
  int* survivors = nullptr;
  int most_survivors = 0;
  /// Set where a query has more. The plain kernel then does the work.
  int* is_defeated = nullptr;
};

/// A block's shared memory.
template <class T>
struct Shortlist {
  /// A warp reads a cache line of a row at a time.
  static constexpr int line = 128 / sizeof(T);

  /// The `k` nearest so far in order, and then `added` that are nearer than the last of them.
  Candidate<T> pool[most_screened_k + examining_threads];
  int added;
  T differences[examining_warps][group_rows][line + 1];
};

/// The warp reads along the rows, and each lane adds up its own row in the coordinates' order.
template <class T>
__device__ __forceinline__ Candidate<T> measure(const Examination<T>& of, int group,
                                                Shortlist<T>& list) {
  constexpr int line = Shortlist<T>::line;
  const int lane = threadIdx.x % cu::warp_size;
  auto& differences = list.differences[threadIdx.x / cu::warp_size];
  const int valid = of.rows - group * group_rows;
  const T* rows = of.database + Index{group} * group_rows * of.dim;
  T square = 0;
  for (int first = 0; first < of.dim; first += line) {
    const int c = first + lane % line;
    const T own = c < of.dim ? of.queries[Index{blockIdx.x} * of.dim + c] : 0;
    T theirs[line];
#pragma unroll
    for (int i = 0; i < line; ++i) {
      const int row = (i * cu::warp_size + lane) / line;
      theirs[i] = c < of.dim && row < valid ? rows[row * of.dim + c] : 0;
    }
#pragma unroll
    for (int i = 0; i < line; ++i)
      differences[(i * cu::warp_size + lane) / line][lane % line] = own - theirs[i];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < line; ++i)
      square = multiply_add(differences[lane][i], differences[lane][i], square);
    __syncwarp();
  }
  return {lane < valid ? square : T{INFINITY}, group * group_rows + lane};
}

/// Each candidate counts those before it, and that is its new place.
template <class T>
__device__ __forceinline__ void keep_nearest(Shortlist<T>& list, int k) {
  const int size = k + list.added;
  Candidate<T> own[2] = {};
  int places[2] = {k, k};
#pragma unroll
  for (int turn = 0; turn < 2; ++turn) {
    const int at = turn * examining_threads + threadIdx.x;
    if (at >= size) continue;
    own[turn] = list.pool[at];
    places[turn] = 0;
    for (int other = 0; other < size; ++other)
      places[turn] += list.pool[other].is_before(own[turn]);
  }
  __syncthreads();
#pragma unroll
  for (int turn = 0; turn < 2; ++turn) {
    if (places[turn] < k) list.pool[places[turn]] = own[turn];
  }
  if (threadIdx.x == 0) list.added = 0;
}

/// The whole block calls it, once `list` and `groups` are written.
template <class T>
__device__ __forceinline__ void examine(const Examination<T>& of, const int* groups, int count,
                                        Shortlist<T>& list) {
  if (threadIdx.x == 0) list.added = 0;
  __syncthreads();
  for (int first = 0; first < count; first += examining_warps) {
    if (const int at = first + threadIdx.x / cu::warp_size; at < count) {
      const Candidate<T> found = measure(of, groups[at], list);
      if (found.square < T{INFINITY} && found.is_before(list.pool[of.k - 1]))
        list.pool[of.k + atomicAdd(&list.added, 1)] = found;
    }
    __syncthreads();
    keep_nearest(list, of.k);
    __syncthreads();
  }
}

/// Each thread offers the best of its groups, and the best `k` of those go to `seeds`. Gives the
/// thread's own if it is among them, and otherwise -1.
__device__ __forceinline__ int pick_seeds(const float* scores, int groups, int k, int* seeds) {
  __shared__ float offered[examining_threads];
  const int thread = threadIdx.x;
  float best = -INFINITY;
  int group = thread;
#pragma unroll 8
  for (int at = thread; at < groups; at += examining_threads) {
    if (const float score = scores[at]; score > best) {
      best = score;
      group = at;
    }
  }
  offered[thread] = best;
  __syncthreads();
  int place = 0;
  for (int other = 0; other < examining_threads; ++other)
    place += offered[other] > best || (offered[other] == best && other < thread);
  if (place < k) seeds[place] = group;
  return place < k ? group : -1;
}

/// There are at least `k` groups.
template <class T>
__global__ void __launch_bounds__(examining_threads)
    find_survivors(Examination<T> of, const float* __restrict__ all_scores, int groups,
                   const float* lengths, const T* scale, Margin margin) {
  __shared__ Shortlist<T> list;
  __shared__ int seeds[most_screened_k];
  __shared__ int count;
  const int thread = threadIdx.x;
  const float* scores = all_scores + Index{blockIdx.x} * groups;
  if (thread == 0) count = 0;
  if (thread < of.k) list.pool[thread] = {T{INFINITY}, thread};
  const int own_seed = pick_seeds(scores, groups, of.k, seeds);
  examine(of, seeds, of.k, list);
  if (thread < of.k) of.lists[blockIdx.x * of.k + thread] = list.pool[thread];

  // The plain kernel's squares underflow before any scaling.
  const double underflow = (of.dim + 1) * (sizeof(T) == 4 ? double{FLT_MIN} : DBL_MIN);
  const double limit = (list.pool[of.k - 1].square + underflow) * *scale * *scale;
  const float bar = margin.bar(lengths[blockIdx.x], limit);
#pragma unroll 8
  for (int group = thread; group < groups; group += examining_threads) {
    if (scores[group] <= bar || group == own_seed) continue;
    if (const int at = atomicAdd(&count, 1); at < of.most_survivors)
      of.survivors[Index{blockIdx.x} * of.most_survivors + at] = group;
  }
  __syncthreads();
  if (thread == 0) of.survivor_counts[blockIdx.x] = count;
  if (thread == 0 && count > of.most_survivors) atomicOr(of.is_defeated, 1);
}

/// The chunk's rows count from `begin`.
template <class T>
__global__ void __launch_bounds__(examining_threads)
    examine_survivors(Examination<T> of, Index begin, Index* indices, T* distances) {
  __shared__ Shortlist<T> list;
  if (*of.is_defeated != 0) return;
  const int thread = threadIdx.x;
  const int at = blockIdx.x * of.k + thread;
  if (thread < of.k) list.pool[thread] = of.lists[at];
  examine(of, of.survivors + Index{blockIdx.x} * of.most_survivors, of.survivor_counts[blockIdx.x],
          list);
  if (thread >= of.k) return;
  const Candidate<T> found = list.pool[thread];
  distances[at] = sqrt(found.square);
  indices[at] = found.square < T{INFINITY} ? begin + found.row : -1;
}

}  // namespace breakeven::knn
