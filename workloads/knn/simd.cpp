// The tiles of `pairwise`, with one comparison per batch in place of its store. Few batches pass it.
#include <bit>

#include "../shared/panels.hpp"
#include "nearest.hpp"

namespace {
using namespace breakeven;
using namespace breakeven::distance;
using knn::Nearest;

template <class T>
[[gnu::noinline]] void offer_lanes(const Nearest<T>& nearest, Index query, Batch<T> squares, Index first_row,
                                   Index count) {
  T lanes[width<T>];
  squares.store_unaligned(lanes);
  for (Index lane = 0; lane < std::min(count, width<T>); ++lane)
    nearest.offer(query, lanes[lane], first_row + lane);
}

template <class T>
[[gnu::noinline]] void search_tile(const Tile<T>& tile, const Nearest<T>& nearest, Index begin) {
  // The sums leave their registers before any call, which would otherwise keep them in memory throughout.
  Batch<T> squares[tile_rows][tile_batches];
  unsigned passed = 0;
  compute_tile<Metric::sqeuclidean>(tile, [&](Index r, Index v, Batch<T> batch) {
    squares[r][v] = batch;
    passed |= unsigned{xsimd::any(batch < Batch<T>(nearest.limit(tile.row + r)))} << (r * tile_batches + v);
  });
  for (; passed != 0; passed &= passed - 1) {
    const Index r = std::countr_zero(passed) / tile_batches;
    const Index v = std::countr_zero(passed) % tile_batches;
    offer_lanes(nearest, tile.row + r, squares[r][v], begin + tile.column + v * width<T>,
                tile.columns - v * width<T>);
  }
}

template <class T>
void search(const Chunk& chunk) {
  const Nearest<T> nearest(chunk);
  nearest.clear();
  const T* queries = chunk.in<T>("queries") + chunk.first_row() * chunk.value<Index>("dim");
  for_each_tile(chunk, queries, nearest.queries, chunk.in<T>("database"), chunk.items,
                [&](const Tile<T>& tile) { search_tile(tile, nearest, chunk.begin); });
  nearest.take_roots();
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(search)})
