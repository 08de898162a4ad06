// Built like a matrix product. A block of 16 x 16 threads computes a square tile of distances; slices of A
// and B pass through shared memory, and each thread keeps `span` x `span` sums in registers, so that a value
// read from shared memory serves `span` pairs.
#include <breakeven/cuda.cuh>

#include "../distance/metric.hpp"

namespace {
using namespace breakeven;
using namespace breakeven::distance;

constexpr int side = 16;
constexpr int threads = side * side;

template <class T, int span>
struct Tiling {
  static constexpr int rows = side * span;
  // Coordinates per slice. Small tiles have little arithmetic to hide a load behind, so they take more.
  static constexpr int depth = span == 2 ? 32 : 8;
  static constexpr int loads = rows * depth / threads;
  // A thread's rows come in runs that it can read at once, without bank conflicts.
  static constexpr int run = span < cu::widest<T> ? span : cu::widest<T>;
  // Stored by coordinate; the padding spreads the transposing stores over the banks.
  using Slice = T[depth][rows + run];

  __device__ static int row_of(int thread, int r) { return r / run * side * run + thread * run + r % run; }

  // Coordinates and rows that do not exist read as zero, which adds nothing to any metric's sums.
  __device__ static void fetch(T (&held)[loads], const T* __restrict__ tile, int valid_rows, int dim,
                               int first) {
    const int k = first + threadIdx.x % depth;
#pragma unroll
    for (int l = 0; l < loads; ++l) {
      const int row = threadIdx.x / depth + l * (threads / depth);
      held[l] = row < valid_rows && k < dim ? tile[row * dim + k] : T{0};
    }
  }

  __device__ static void stash(Slice& slice, const T (&held)[loads]) {
#pragma unroll
    for (int l = 0; l < loads; ++l)
      slice[threadIdx.x % depth][threadIdx.x / depth + l * (threads / depth)] = held[l];
  }

  __device__ static void read(T (&values)[span], const T* coordinates, int thread) {
#pragma unroll
    for (int r = 0; r < span; r += run) {
      const auto pack = cu::load<run>(coordinates + row_of(thread, r));
      for (int e = 0; e < run; ++e) values[r + e] = pack.at[e];
    }
  }
};

template <Metric metric, class T, int span>
__global__ void __launch_bounds__(threads, metric == Metric::cosine ? 1 : 2)
    tiled(const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ d, Index rows, Index columns,
          int dim, unsigned tiles_across, bool wide_stores) {
  using Tile = Tiling<T, span>;
  __shared__ alignas(16) typename Tile::Slice a_slices[2];
  __shared__ alignas(16) typename Tile::Slice b_slices[2];
  const Index first_row = Index{blockIdx.x / tiles_across} * Tile::rows;
  const Index first_column = Index{blockIdx.x % tiles_across} * Tile::rows;
  const int valid_rows = min(rows - first_row, Index{Tile::rows});
  const int valid_columns = min(columns - first_column, Index{Tile::rows});
  a += first_row * dim;
  b += first_column * dim;
  const int x = threadIdx.x % side;
  const int y = threadIdx.x / side;

  // The compiler keeps only one copy of each row's norm, and none unless the metric is cosine.
  Sums<metric, T> sums[span][span];
  T a_held[Tile::loads];
  T b_held[Tile::loads];
  Tile::fetch(a_held, a, valid_rows, dim, 0);
  Tile::fetch(b_held, b, valid_columns, dim, 0);
  // Two slices take turns, so one barrier per step is enough, and the next loads fly during the arithmetic.
  for (int first = 0, turn = 0; first < dim; first += Tile::depth, turn ^= 1) {
    Tile::stash(a_slices[turn], a_held);
    Tile::stash(b_slices[turn], b_held);
    __syncthreads();
    Tile::fetch(a_held, a, valid_rows, dim, first + Tile::depth);
    Tile::fetch(b_held, b, valid_columns, dim, first + Tile::depth);
#pragma unroll 8
    for (int k = 0; k < Tile::depth; ++k) {
      T as[span];
      T bs[span];
      Tile::read(as, a_slices[turn][k], y);
      Tile::read(bs, b_slices[turn][k], x);
#pragma unroll
      for (int r = 0; r < span; ++r) {
#pragma unroll
        for (int c = 0; c < span; ++c) sums[r][c].add(as[r], bs[c]);
      }
    }
  }

#pragma unroll
  for (int r = 0; r < span; ++r) {
#pragma unroll
    for (int c = 0; c < span; c += Tile::run) {
      const int row = Tile::row_of(y, r);
      const int column = Tile::row_of(x, c);
      if (row >= valid_rows || column >= valid_columns) continue;
      cu::Pack<T, Tile::run> pack;
#pragma unroll
      for (int e = 0; e < Tile::run; ++e)
        pack.at[e] = finish<metric>(sums[r][c + e].ab, sums[r][0].aa, sums[0][c + e].bb);
      T* to = d + (first_row + row) * columns + first_column + column;
      if (wide_stores) {
        cu::store(to, pack);
      } else {
#pragma unroll
        for (int e = 0; e < Tile::run; ++e) {
          if (column + e < valid_columns) to[e] = pack.at[e];
        }
      }
    }
  }
}

template <class T, int span>
void launch_tiles(const Chunk& chunk, Index columns) {
  constexpr Index tile = Tiling<T, span>::rows;
  const unsigned across = cu::blocks_for(columns, tile);
  const unsigned blocks = cu::blocks_for(across * ceil_div(chunk.items, tile), 1);
  T* d = chunk.out<T>("d");
  const bool wide_stores = cu::aligned_to_16(d) && columns % cu::widest<T> == 0;
  with_metric(chunk, [&](auto metric) {
    tiled<decltype(metric)::value, T, span>
        <<<blocks, threads, 0, cu::stream(chunk)>>>(chunk.in<T>("a"), chunk.in<T>("b"), d, chunk.items,
                                                    columns, chunk.value<int>("dim"), across, wide_stores);
  });
}

// The largest tile that the rows fill and that still leaves a block for nearly every multiprocessor.
template <class T>
void launch(const Chunk& chunk) {
  const auto columns = chunk.value<Index>("columns");
  const auto fills_device = [&](Index tile) {
    return std::min(chunk.items, columns) > tile / 2 &&
           ceil_div(chunk.items, tile) * ceil_div(columns, tile) >= cu::resident_blocks(threads) / 8;
  };
  if constexpr (sizeof(T) == 4) {
    if (fills_device(side * 8)) return launch_tiles<T, 8>(chunk, columns);
  }
  if (fills_device(side * 4)) return launch_tiles<T, 4>(chunk, columns);
  launch_tiles<T, 2>(chunk, columns);
}

}  // namespace

BREAKEVEN_VARIANTS({"tiled", BREAKEVEN_REALS(launch)})
