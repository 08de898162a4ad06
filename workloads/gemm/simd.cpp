// A tile of C stays in registers, and a block of B in the second-level cache. That block is copied
// into panels as wide as a tile, which are read straight through.
#include <breakeven/simd.hpp>

#include <algorithm>

#include "operands.hpp"

namespace {
using namespace breakeven;
using simd::Batch;
using simd::width;

constexpr bool has_32_registers = sizeof(Batch<float>) == 64;
constexpr Index tile_rows = 6;
constexpr Index tile_batches = has_32_registers ? 4 : 2;
// Each block of the inner dimension reads and writes C once more, so deeper is better, as long as
// the block is still several tiles wide.
template <class T>
constexpr Index most_depth = has_32_registers && sizeof(T) == 4 ? 512 : 256;
// Half of the least second-level cache that CPUs with these instructions have.
constexpr Index block_bytes = Index{has_32_registers ? 512 : 256} << 10;

template <class T>
constexpr Index tile_columns = tile_batches* width<T>;
template <class T>
constexpr Index per_line = simd::cache_line_bytes / sizeof(T);

// The part of C that a tile covers.
template <class T>
struct Target {
  T* c;
  Index stride;
  Index rows;
  Index columns;
  /// The first block of the inner dimension overwrites C, and the others add to it.
  bool adds;
};

template <class T>
[[gnu::noinline]] void store_at_edge(T* to, Batch<T> sum, Index count, bool adds) {
  T lanes[width<T>];
  sum.store_unaligned(lanes);
  for (Index j = 0; j < count; ++j) to[j] = adds ? to[j] + lanes[j] : lanes[j];
}

// A part of A or B with `depth` of the inner dimension, whose rows are `stride` apart.
template <class T>
struct Strip {
  const T* first;
  Index stride;
  Index depth;
};

// Asks for a block of a matrix, a cache line at a time. A burst of prefetches would stall the core.
template <class T>
class Prefetcher {
 public:
  Prefetcher() = default;
  Prefetcher(const T* first, Index stride, Index rows, Index columns)
      : first_(first), stride_(stride), end_(rows * stride), columns_(columns) {}

  [[nodiscard]] Index lines() const { return end_ / stride_ * ceil_div(columns_, per_line<T>); }

  [[gnu::always_inline]] void next() {
    if (row_ >= end_) return;
    __builtin_prefetch(first_ + row_ + column_, 0, 2);
    column_ += per_line<T>;
    if (column_ < columns_) return;
    column_ = 0;
    row_ += stride_;
  }

 private:
  const T* first_ = nullptr;
  Index stride_ = 1;
  Index end_ = 0;
  Index columns_ = 0;
  Index row_ = 0;
  Index column_ = 0;
};

// While a tile is multiplied, the next rows of A and the next block of B come into the cache.
template <class T>
struct Ahead {
  static constexpr Index steps_between = 8;
  static constexpr Index lines_of_b = 2;

  [[gnu::always_inline]] void next() {
    a.next();
    for (Index line = 0; line < lines_of_b; ++line) b.next();
  }

  Prefetcher<T> a;
  Prefetcher<T> b;
};

// With `packs`, it also copies the strip into `panel`, which hides the time of that copy.
template <Index rows, Index batches, bool packs, class T>
[[gnu::noinline]] void multiply_tile(const Strip<T> a, const Strip<T> b, const Target<T>& to,
                                     Ahead<T>& ahead, T* panel) {
  // Past the last row, it serves again.
  const T* a_rows[rows];
  BREAKEVEN_UNROLL
  for (Index r = 0; r < rows; ++r) a_rows[r] = a.first + std::min(r, to.rows - 1) * a.stride;
  Batch<T> sums[rows][batches];
  BREAKEVEN_UNROLL
  for (Index i = 0; i < rows * batches; ++i) {
    sums[i / batches][i % batches] = Batch<T>(0);
    if (to.rows >= tile_rows && to.columns >= tile_columns<T>)
      __builtin_prefetch(to.c + i / batches * to.stride + (i % batches + 1) * width<T> - 1, 1, 2);
  }
  const auto step = [&](Index k) __attribute__((always_inline)) {
    Batch<T> b_row[batches];
    BREAKEVEN_UNROLL
    for (Index v = 0; v < batches; ++v) {
      b_row[v] = simd::load(b.first + k * b.stride + v * width<T>);
      if constexpr (packs) b_row[v].store_aligned(panel + k * tile_columns<T> + v * width<T>);
    }
    BREAKEVEN_UNROLL
    for (Index r = 0; r < rows; ++r) {
      const Batch<T> factor(a_rows[r][k]);
      BREAKEVEN_UNROLL
      for (Index v = 0; v < batches; ++v) sums[r][v] = multiply_add(factor, b_row[v], sums[r][v]);
    }
  };
  Index k = 0;
  // The other kinds of tile are few, so their code stays short.
  if constexpr (rows == tile_rows && batches == tile_batches && !packs) {
    for (; k + Ahead<T>::steps_between <= b.depth; k += Ahead<T>::steps_between) {
      ahead.next();
      // Unrolled further, the sums would no longer stay in their registers.
#pragma GCC unroll 2
      for (Index next = 0; next < Ahead<T>::steps_between; ++next) step(k + next);
    }
  }
#pragma GCC unroll 2
  for (; k < b.depth; ++k) step(k);

  const Target<T> target = to;
  const Index in_last = std::min(width<T>, target.columns - (batches - 1) * width<T>);
  BREAKEVEN_UNROLL
  for (Index r = 0; r < rows; ++r) {
    BREAKEVEN_UNROLL
    for (Index v = 0; v < batches; ++v) {
      if (r >= target.rows || (v == batches - 1 && in_last < width<T>)) continue;
      T* at = target.c + r * target.stride + v * width<T>;
      (target.adds ? simd::load(at) + sums[r][v] : sums[r][v]).store_unaligned(at);
    }
  }
  if (in_last == width<T>) return;
  // The sums leave their registers before any call, which would otherwise keep them in memory
  // throughout.
  Batch<T> last[rows];
  BREAKEVEN_UNROLL
  for (Index r = 0; r < rows; ++r) last[r] = sums[r][batches - 1];
  for (Index r = 0; r < std::min(rows, target.rows); ++r)
    store_at_edge(target.c + r * target.stride + (batches - 1) * width<T>, last[r], in_last,
                  target.adds);
}

// A tile at an edge is hardly larger than it must be.
template <Index rows = tile_rows, Index batches = tile_batches, class T>
void multiply_least_tile(const Strip<T>& a, const Strip<T>& b, const Target<T>& to,
                         Ahead<T>& ahead) {
  if constexpr (rows > 2) {
    if (to.rows <= rows - 2) return multiply_least_tile<rows - 2, batches>(a, b, to, ahead);
  }
  if constexpr (batches > 1) {
    if (to.columns <= (batches - 1) * width<T>)
      return multiply_least_tile<rows, batches - 1>(a, b, to, ahead);
  }
  multiply_tile<rows, batches, false, T>(a, b, to, ahead, nullptr);
}

// The last columns of B, with zeros up to a whole batch.
template <class T>
void pack_edge(const Strip<T>& b, Index columns, T* panel) {
  for (Index k = 0; k < b.depth; ++k) {
    T* to = panel + k * tile_columns<T>;
    const T* from = b.first + k * b.stride;
    Index j = 0;
    for (; j + width<T> <= columns; j += width<T>) simd::load(from + j).store_aligned(to + j);
    if (j == columns) continue;
    Batch<T>(0).store_aligned(to + j);
    std::copy(from + j, from + columns, to + j);
  }
}

// All rows of A against one block of B. The first tiles read B itself, and leave it in panels for
// the others.
template <class T>
void multiply_block(const Strip<T>& a, const Strip<T>& b, const Target<T>& to, T* panels,
                    const Prefetcher<T>& next_block) {
  // The next block comes as late as it can, so that it neither evicts this one nor is evicted.
  const Index lines_per_tile = Ahead<T>::lines_of_b * ceil_div(b.depth, Ahead<T>::steps_between);
  const Index last_tiles =
      ceil_div(next_block.lines(), lines_per_tile * ceil_div(to.columns, tile_columns<T>));
  const Index fetch_from = std::max<Index>(0, to.rows / tile_rows - last_tiles) * tile_rows;
  const bool is_read_once = to.rows <= tile_rows;

  Ahead<T> ahead;
  for (Index i = 0; i < to.rows; i += tile_rows) {
    const Strip<T> rows{a.first + i * a.stride, a.stride, a.depth};
    if (const Index left = to.rows - i - tile_rows; left > 0)
      ahead.a = {rows.first + tile_rows * a.stride, a.stride, std::min(tile_rows, left), a.depth};
    if (i == fetch_from) ahead.b = next_block;
    for (Index j = 0; j < to.columns; j += tile_columns<T>) {
      const Target<T> tile{to.c + i * to.stride + j, to.stride, to.rows - i, to.columns - j,
                           to.adds};
      const Strip<T> in_place{b.first + j, b.stride, b.depth};
      T* panel = panels + j * b.depth;
      const bool is_edge = tile.columns < tile_columns<T>;
      if (is_read_once && (!is_edge || tile.columns % width<T> == 0)) {
        multiply_least_tile(rows, in_place, tile, ahead);
      } else if (i == 0 && !is_edge) {
        multiply_tile<tile_rows, tile_batches, true>(rows, in_place, tile, ahead, panel);
      } else {
        if (i == 0) pack_edge(in_place, tile.columns, panel);
        multiply_least_tile(rows, {panel, tile_columns<T>, b.depth}, tile, ahead);
      }
    }
  }
}

template <class T>
void multiply(const Chunk& chunk) {
  constexpr Index block_columns = block_bytes / (most_depth<T> * sizeof(T));
  const gemm::OwnColumns<T> of(chunk);
  const auto depth_at = [&](Index k) { return std::min(most_depth<T>, of.inner - k); };
  const auto columns_at = [&](Index j) { return std::min(block_columns, of.columns - j); };
  const auto block_after = [&](Index k, Index j) -> Prefetcher<T> {
    const bool is_last = k + most_depth<T> >= of.inner;
    k = is_last ? 0 : k + most_depth<T>;
    j += is_last ? block_columns : 0;
    if (j >= of.columns) return {};
    return {of.b + k * of.stride + j, of.stride, depth_at(k), columns_at(j)};
  };
  auto& panels = chunk.state<std::vector<T, xsimd::aligned_allocator<T, simd::cache_line_bytes>>>(
      depth_at(0) * round_up(std::min(of.stride, block_columns), tile_columns<T>));

  for (Index j = 0; j < of.columns; j += block_columns) {
    for (Index k = 0; k < of.inner; k += most_depth<T>) {
      multiply_block<T>(
          {of.a + k, of.inner, depth_at(k)}, {of.b + k * of.stride + j, of.stride, depth_at(k)},
          {of.c + j, of.stride, of.rows, columns_at(j), k > 0}, panels.data(), block_after(k, j));
    }
  }
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(multiply)})
