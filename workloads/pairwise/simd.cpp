#include "../shared/panels.hpp"

namespace {
using namespace breakeven;
using namespace breakeven::distance;

template <Metric metric, class T>
void store_tile(const Tile<T>& tile, T* d, Index stride) {
  compute_tile<metric>(tile, [&](Index r, Index v, Batch<T> distances) {
    T* to = d + (tile.row + r) * stride + tile.column + v * width<T>;
    const Index lanes = tile.columns - v * width<T>;
    lanes >= width<T> ? distances.store_unaligned(to) : simd::store_first(to, distances, lanes);
  });
}

template <class T>
void pairwise(const Chunk& chunk) {
  const auto columns = chunk.value<Index>("columns");
  T* d = chunk.out<T>("d");
  void (*store)(const Tile<T>&, T*, Index) = nullptr;
  with_metric(chunk, [&](auto metric) { store = store_tile<metric.value, T>; });
  for_each_tile(chunk.state<std::vector<Batch<T>>>(), chunk.value<Index>("dim"), chunk.in<T>("a"),
                chunk.items, chunk.in<T>("b"), columns,
                [&](const Tile<T>& tile) { store(tile, d, columns); });
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(pairwise)})
