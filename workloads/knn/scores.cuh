// The first half of the GPU's screen. Rows and queries are rounded to f16, and the tensor cores
// give each query a score for each group of rows: the greatest left side of `Margin`'s test.
#pragma once

#include <breakeven/tensor_cores.cuh>

#include "tensor_screen.hpp"

namespace breakeven::knn {

/// A warp multiplies a tile of rows by a tile of queries, a slice of coordinates at a time.
inline constexpr int tile_rows = 2 * group_rows;
/// A tile's slice is stored as the warp loads it: a band of 8 rows after the other.
inline constexpr int tile_bands = tile_rows / 8;
inline constexpr int slice_packs = tile_bands * cu::warp_size;

inline constexpr int rounding_threads = 256;
inline constexpr int scoring_warps = 4;
inline constexpr int tiles_per_block = 8;

/// f16 has a narrow range, so every row is taken as (row - `centre`) * `scale`, a power of two.
template <class T>
struct Frame {
  T* centre;
  T* scale;
};

/// `count` rows in f16, with zeros up to whole tiles and slices.
struct Rounded {
  int count = 0;
  int slices = 0;
  cu::Halves* packs = nullptr;
  /// For each query its squared length, and for each row of the database its offset.
  float* lengths = nullptr;

  [[nodiscard]] BREAKEVEN_HOST_DEVICE int tiles() const { return ceil_div(count, tile_rows); }
  [[nodiscard]] BREAKEVEN_HOST_DEVICE int groups() const { return 2 * tiles(); }
};

/// Any frame is right, so one block takes it from a few rows. Their coordinates come out below
/// 2^8, which leaves room for much longer rows and for much shorter ones.
template <class T>
__global__ void find_frame(const T* rows, int count, int dim, Frame<T> frame) {
  constexpr int sampled = 32;
  constexpr int widest_exponent = 100;
  __shared__ int exponent;
  if (threadIdx.x == 0) exponent = -widest_exponent;
  __syncthreads();
  for (int c = threadIdx.x; c < dim; c += rounding_threads) {
    T values[sampled];
    T mean = 0;
#pragma unroll
    for (int i = 0; i < sampled; ++i) {
      values[i] = rows[Index{i} * count / sampled * dim + c];
      mean += values[i] / sampled;
    }
    frame.centre[c] = mean = isfinite(mean) ? mean : 0;
    T spread = 0;
#pragma unroll
    for (const T value : values)
      spread = isfinite(value - mean) ? fmax(spread, fabs(value - mean)) : spread;
    if (spread > 0) atomicMax(&exponent, ilogb(spread));
  }
  __syncthreads();
  if (threadIdx.x == 0) *frame.scale = ldexp(T{1}, 7 - min(exponent, widest_exponent));
}

/// Four lanes take a row. One that f16 cannot hold becomes zeros, and is never ruled out.
template <class T>
__global__ void round_rows(const T* __restrict__ rows, int dim, Frame<T> frame, Rounded to,
                           Margin margin, bool is_database) {
  const int row = cu::thread_index() / 4;
  const T scale = *frame.scale;
  cu::Halves* packs = to.packs + Index{row / tile_rows} * to.slices * slice_packs +
                      cu::thread_index() % slice_packs;
  float length = 0;
  for (int slice = 0; slice < to.slices; ++slice) {
    float values[8];
#pragma unroll
    for (int e = 0; e < 8; ++e) {
      const int c = slice * slice_coordinates + e * 4 + threadIdx.x % 4;
      const bool exists = row < to.count && c < dim;
      values[e] = exists ? (rows[Index{row} * dim + c] - frame.centre[c]) * scale : 0;
      length = fmaf(values[e], values[e], length);
    }
    cu::Halves pack;
#pragma unroll
    for (int w = 0; w < 4; ++w) pack.at[w] = cu::two_halves(values[2 * w], values[2 * w + 1]);
    packs[slice * slice_packs] = pack;
  }
  length = cu::sum_over_lanes(length, 4);

  const bool fits = length < 0x1p31F;
  for (int slice = 0; !fits && slice < to.slices; ++slice) packs[slice * slice_packs] = {};
  const float offset = row >= to.count ? -INFINITY : fits ? margin.offset(length) : INFINITY;
  if (threadIdx.x % 4 == 0) to.lengths[row] = is_database ? offset : fits ? length : NAN;
}

/// A warp's sums: for each two bands of queries, and each band of rows.
using TileSums = float[tile_bands / 2][tile_bands][4];

/// `to` is the place of the tile's first query and group.
__device__ __forceinline__ void store_scores(const TileSums& sums, float* to, int groups,
                                             int queries) {
  const int lane = threadIdx.x % cu::warp_size;
#pragma unroll
  for (int band = 0; band < tile_bands; ++band) {
    cu::Pack<float, 2> scores;
#pragma unroll
    for (int group = 0; group < 2; ++group) {
      float best = -INFINITY;
#pragma unroll
      for (int i = 0; i < tile_bands; ++i)
        best = fmaxf(best, sums[band / 2][group * tile_bands / 2 + i / 2][band % 2 * 2 + i % 2]);
      best = fmaxf(best, __shfl_xor_sync(cu::all_lanes, best, 1));
      scores.at[group] = fmaxf(best, __shfl_xor_sync(cu::all_lanes, best, 2));
    }
    const int query = band * 8 + lane / 4;
    if (lane % 4 == 0 && query < queries) cu::store(to + Index{query} * groups, scores);
  }
}

/// `queries` is the lane's first pack in a slice.
__device__ __forceinline__ void add_slice(TileSums& sums, const cu::Halves* __restrict__ queries,
                                          const cu::Halves (&rows)[tile_bands]) {
#pragma unroll
  for (int pair = 0; pair < tile_bands / 2; ++pair) {
    const cu::Halves upper = queries[2 * pair * cu::warp_size];
    const cu::Halves lower = queries[(2 * pair + 1) * cu::warp_size];
#pragma unroll
    for (int band = 0; band < tile_bands; ++band)
      cu::add_products(sums[pair][band], upper, lower, rows[band]);
  }
}

/// Each warp takes its own tile of queries through the block's tiles of rows. The operands come
/// straight from the caches, since they are stored as the registers need them.
__global__ void __launch_bounds__(scoring_warps* cu::warp_size)
    score_groups(Rounded queries, Rounded rows, float* scores) {
  __shared__ float offsets[tiles_per_block * tile_rows];
  const int lane = threadIdx.x % cu::warp_size;
  const int query_blocks = ceil_div(queries.tiles(), scoring_warps);
  const int query_tile = blockIdx.x % query_blocks * scoring_warps + threadIdx.x / cu::warp_size;
  const int first_tile = blockIdx.x / query_blocks * tiles_per_block;
  const int tiles = min(tiles_per_block, rows.tiles() - first_tile);
  for (int i = threadIdx.x; i < tiles * tile_rows; i += blockDim.x)
    offsets[i] = rows.lengths[first_tile * tile_rows + i];
  __syncthreads();
  if (query_tile >= queries.tiles()) return;

  const cu::Halves* own = queries.packs + query_tile * rows.slices * slice_packs + lane;
  const cu::Halves* from = rows.packs + Index{first_tile} * rows.slices * slice_packs + lane;
  cu::Halves ahead[tile_bands];
#pragma unroll
  for (int band = 0; band < tile_bands; ++band) ahead[band] = from[band * cu::warp_size];
  for (int tile = 0; tile < tiles; ++tile) {
    TileSums sums;
#pragma unroll
    for (int i = 0; i < tile_bands * tile_bands * 2; ++i) {
      const int band = i / 4 % tile_bands;
      sums[i / 4 / tile_bands][band][i % 4] =
          offsets[tile * tile_rows + band * 8 + lane % 4 * 2 + i % 2];
    }
#pragma unroll 1
    for (int slice = 0; slice < rows.slices; ++slice) {
      // The next slice of the rows is on its way during the products.
      if (tile + 1 < tiles || slice + 1 < rows.slices) from += slice_packs;
      cu::Halves now[tile_bands];
#pragma unroll
      for (int band = 0; band < tile_bands; ++band) {
        now[band] = ahead[band];
        ahead[band] = from[band * cu::warp_size];
      }
      add_slice(sums, own + slice * slice_packs, now);
    }
    const int first_query = query_tile * tile_rows;
    store_scores(sums, scores + Index{first_query} * rows.groups() + 2 * (first_tile + tile),
                 rows.groups(), queries.count - first_query);
  }
}

}  // namespace breakeven::knn
