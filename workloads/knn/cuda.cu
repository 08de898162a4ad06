// The tiles of `pairwise`, but no distance leaves its register unless it is among the nearest so far. A block
// takes a tile of queries through one part of the database; a second kernel merges the parts' lists.
#include "../shared/metric.hpp"
#include "../shared/tiles.cuh"
#include "nearest.hpp"

namespace {
using namespace breakeven;
using namespace breakeven::distance;
using tiles::side;

// Above any real position, so that it loses every tie.
constexpr int none = 0x7fffffff;

// A sorted list of `k` for each query and part.
template <class T>
struct Lists {
  T* squares;
  Index* rows;
  int parts;
  int k;

  __device__ Index start(Index query, int part) const { return (query * parts + part) * k; }
};

// Gives the lanes that are a multiple of `stride` apart their least value, and of equal ones the lowest
// position.
template <class T>
__device__ __forceinline__ void least_over_lanes(T& value, int& position, int stride) {
  for (int distance = cu::warp_size / 2; distance >= stride; distance /= 2) {
    const T other = __shfl_xor_sync(cu::all_lanes, value, distance);
    const int other_position = __shfl_xor_sync(cu::all_lanes, position, distance);
    if (other < value || (other == value && other_position < position)) {
      value = other;
      position = other_position;
    }
  }
}

// One query's list. Only the half of a warp that has the query's sums ever touches it.
template <class T>
struct List {
  T* squares;
  Index* rows;
  // What a row must be nearer than.
  T limit;
};

// Half a warp moves the farther entries down, from the end. The whole warp calls it.
template <class T>
__device__ __forceinline__ void insert(List<T>& list, int k, bool has_row, T square, Index row) {
#pragma unroll 1
  for (int place = (k - 1) / side * side + tiles::across(); place >= 0; place -= side) {
    const bool active = has_row && place < k;
    const T own_square = active ? list.squares[place] : T{0};
    const T square_above = active ? list.squares[max(place - 1, 0)] : T{0};
    const Index row_above = active ? list.rows[max(place - 1, 0)] : 0;
    __syncwarp();
    if (active && square < own_square) {
      const bool shifts = place > 0 && square < square_above;
      list.squares[place] = shifts ? square_above : square;
      list.rows[place] = shifts ? row_above : row;
      if (place == k - 1) list.limit = shifts ? square_above : square;
    }
    __syncwarp();
  }
}

// Offers one query's row of a tile to its list, nearest first, until what is left is too far. It is a call,
// so that it takes no registers from the loop over the coordinates.
template <class T, int span>
__device__ __noinline__ void offer(cu::Pack<T, span> squares, List<T>& list, int k, Index first_row,
                                   int valid) {
  using Tile = tiles::Tiling<T, span>;
  for (;;) {
    T best = list.limit;
    int column = none;
#pragma unroll
    for (int c = 0; c < span; ++c) {
      if (squares.at[c] < best && Tile::column(c) < valid) {
        best = squares.at[c];
        column = Tile::column(c);
      }
    }
    if (!__any_sync(cu::all_lanes, column != none)) return;
    least_over_lanes(best, column, 2);
#pragma unroll
    for (int c = 0; c < span; ++c) squares.at[c] = Tile::column(c) == column ? T{INFINITY} : squares.at[c];
    insert(list, k, column != none, best, first_row + column);
  }
}

// What a block has still to do. It is in shared memory, since the sums need nearly all registers.
template <class T>
struct Work {
  const T* queries;
  int valid_queries;
  Index first;
  Index end;
};

template <class T, int span>
__global__ void __launch_bounds__(tiles::threads, 2)
    search(const T* queries, const T* database, Lists<T> lists, Index query_count, Index rows,
           Index part_rows, int dim) {
  using Tile = tiles::Tiling<T, span>;
  using Rows = tiles::Rows<T, span>;
  __shared__ List<T> of_query[Tile::rows];
  __shared__ Work<T> work;
  const int part = blockIdx.x % lists.parts;
  const Index first_query = Index{blockIdx.x / lists.parts} * Tile::rows;
  const int valid_queries = Tile::valid(query_count - first_query);
  if (threadIdx.x < Tile::rows) {
    const bool exists = static_cast<int>(threadIdx.x) < valid_queries;
    const Index start = exists ? lists.start(first_query + threadIdx.x, part) : 0;
    of_query[threadIdx.x] = {lists.squares + start, lists.rows + start, exists ? T{INFINITY} : T{0}};
    for (int place = 0; exists && place < lists.k; ++place) lists.squares[start + place] = INFINITY;
  }
  if (threadIdx.x == 0)
    work = {queries + first_query * dim, valid_queries, part * part_rows, min(rows, (part + 1) * part_rows)};
  __syncthreads();

  for (Index first = work.first; first < work.end; first += Tile::rows) {
    Sums<Metric::sqeuclidean, T> sums[span][span];
    tiles::accumulate(sums, Rows(work.queries, work.valid_queries, dim),
                      Rows(database + first * dim, Tile::valid(work.end - first), dim), dim);
    __syncthreads();
#pragma unroll
    for (int r = 0; r < span; ++r) {
      List<T>& list = of_query[Tile::row(r)];
      cu::Pack<T, span> squares;
      bool is_near = false;
#pragma unroll
      for (int c = 0; c < span; ++c) is_near |= (squares.at[c] = sums[r][c].ab) < list.limit;
      if (__any_sync(cu::all_lanes, is_near))
        offer(squares, list, lists.k, first, Tile::valid(work.end - first));
    }
  }
}

// A warp per query takes the nearest of its lists' heads, `k` times. Each list belongs to one lane.
template <class T>
__global__ void merge(Lists<T> lists, Index query_count, Index begin, Index* indices, T* distances) {
  __shared__ short of_warp[tiles::threads / cu::warp_size][knn::most_parts];
  short* taken = of_warp[threadIdx.x / cu::warp_size];
  const Index query = cu::thread_index() / cu::warp_size;
  const int lane = threadIdx.x % cu::warp_size;
  if (query >= query_count) return;
  for (int part = lane; part < lists.parts; part += cu::warp_size) taken[part] = 0;
  for (Index place = query * lists.k; place < (query + 1) * lists.k; ++place) {
    T best = INFINITY;
    int best_part = none;
    for (int part = lane; part < lists.parts; part += cu::warp_size) {
      const T head = lists.squares[lists.start(query, part) + taken[part]];
      if (head < best) {
        best = head;
        best_part = part;
      }
    }
    least_over_lanes(best, best_part, 1);
    if (lane != best_part % cu::warp_size) continue;
    distances[place] = sqrt(best);
    indices[place] =
        best_part == none ? -1 : begin + lists.rows[lists.start(query, best_part) + taken[best_part]++];
  }
}

template <class T, int span>
void launch_tiles(const Chunk& chunk, Index queries) {
  constexpr Index tile = tiles::Tiling<T, span>::rows;
  const Index query_tiles = ceil_div(queries, tile);
  // One wave of two blocks per multiprocessor: more parts would only mean more lists to fill.
  const Index wanted = std::clamp<Index>(cu::resident_blocks(tiles::threads) / 4 / query_tiles, 1,
                                         chunk.value<Index>("parts"));
  const Index part_rows = round_up(ceil_div(chunk.items, wanted), tile);
  const Lists<T> lists{chunk.out<T>("part_squares"), chunk.out<Index>("part_rows"),
                       static_cast<int>(ceil_div(chunk.items, part_rows)), chunk.value<int>("k")};
  search<T, span><<<cu::blocks_for(query_tiles * lists.parts, 1), tiles::threads, 0, cu::stream(chunk)>>>(
      chunk.in<T>("queries"), chunk.in<T>("database"), lists, queries, chunk.items, part_rows,
      chunk.value<int>("dim"));
  merge<<<cu::blocks_for(queries * cu::warp_size, tiles::threads), tiles::threads, 0, cu::stream(chunk)>>>(
      lists, queries, chunk.begin, chunk.out<Index>("indices"), chunk.out<T>("distances"));
}

template <class T>
void launch(const Chunk& chunk) {
  const auto queries = chunk.value<Index>("queries");
  tiles::with_span<T>(queries, chunk.items,
                      [&](auto span) { launch_tiles<T, decltype(span)::value>(chunk, queries); });
}

}  // namespace

BREAKEVEN_VARIANTS({"tiled", BREAKEVEN_REALS(launch)})
