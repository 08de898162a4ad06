// Blocked for three levels: a tile of C in registers, a few rows of A in the first-level cache, and a block
// of B, copied into panels that are read straight through, in the second.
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
constexpr Index most_depth = 256;
// Half of the least second-level cache that CPUs with these instructions have.
constexpr Index block_bytes = Index{has_32_registers ? 512 : 256} << 10;

template <class T>
constexpr Index tile_columns = tile_batches* width<T>;

// Panel p holds `depth` rows of `tile_columns` columns. Past the last column it has zeros.
template <class T>
void pack_block(const T* b, Index stride, Index depth, Index columns, Batch<T>* panels) {
  for (Index k = 0; k < depth; ++k) {
    for (Index j = 0; j < columns; j += tile_columns<T>) {
      const T* from = b + k * stride + j;
      T padded[tile_columns<T>];
      if (columns - j < tile_columns<T>) {
        std::fill(std::copy_n(from, columns - j, padded), std::end(padded), T{0});
        from = padded;
      } else if (k + 4 < depth) {
        for (Index at = 0; at < tile_columns<T>; at += simd::cache_line_bytes / sizeof(T))
          __builtin_prefetch(from + 4 * stride + at);
      }
      for (Index v = 0; v < tile_batches; ++v)
        panels[(j / tile_columns<T> * depth + k) * tile_batches + v] = simd::load(from + v * width<T>);
    }
  }
}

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
[[gnu::noinline]] void store_at_edge(const T (&tile)[tile_rows][tile_columns<T>], const Target<T>& to) {
  for (Index r = 0; r < std::min(tile_rows, to.rows); ++r) {
    T* row = to.c + r * to.stride;
    for (Index j = 0; j < std::min(tile_columns<T>, to.columns); ++j)
      row[j] = to.adds ? row[j] + tile[r][j] : tile[r][j];
  }
}

template <class T>
[[gnu::noinline]] void multiply_tile(const T (&a)[tile_rows][most_depth], const Batch<T>* panel, Index depth,
                                     const Target<T>& to) {
  const bool is_whole = to.rows >= tile_rows && to.columns >= tile_columns<T>;
  Batch<T> sums[tile_rows][tile_batches];
  BREAKEVEN_UNROLL
  for (Index i = 0; i < tile_rows * tile_batches; ++i) {
    sums[i / tile_batches][i % tile_batches] = Batch<T>(0);
    if (is_whole)
      __builtin_prefetch(to.c + i / tile_batches * to.stride + (i % tile_batches + 1) * width<T> - 1, 1, 2);
  }
#pragma GCC unroll 4
  for (Index k = 0; k < depth; ++k) {
    Batch<T> b[tile_batches];
    BREAKEVEN_UNROLL
    for (Index v = 0; v < tile_batches; ++v) b[v] = panel[k * tile_batches + v];
    BREAKEVEN_UNROLL
    for (Index r = 0; r < tile_rows; ++r) {
      const Batch<T> factor(a[r][k]);
      BREAKEVEN_UNROLL
      for (Index v = 0; v < tile_batches; ++v) sums[r][v] = multiply_add(factor, b[v], sums[r][v]);
    }
  }

  const Target<T> target = to;
  T edge[tile_rows][tile_columns<T>];
  BREAKEVEN_UNROLL
  for (Index i = 0; i < tile_rows * tile_batches; ++i) {
    const Index r = i / tile_batches;
    const Index j = i % tile_batches * width<T>;
    T* at = is_whole ? target.c + r * target.stride + j : &edge[r][j];
    const Batch<T> sum = sums[r][i % tile_batches];
    (is_whole && target.adds ? simd::load(at) + sum : sum).store_unaligned(at);
  }
  if (!is_whole) store_at_edge(edge, to);
}

// All rows of A against one block of B. A's rows are copied, since a power of two apart they would evict each
// other from the cache.
template <class T>
void multiply_block(const T* a, Index a_stride, const Batch<T>* panels, Index depth, const Target<T>& to) {
  constexpr Index per_line = simd::cache_line_bytes / sizeof(T);
  alignas(64) T rows[tile_rows][most_depth];
  for (Index i = 0; i < to.rows; i += tile_rows) {
    for (Index r = 0; r < tile_rows; ++r)
      std::copy_n(a + std::min(i + r, to.rows - 1) * a_stride, depth, rows[r]);
    for (Index p = 0, j = 0; j < to.columns; ++p, j += tile_columns<T>) {
      if (const Index ahead = i + tile_rows + p; p < tile_rows && ahead < to.rows) {
        for (Index k = 0; k < depth; k += per_line) __builtin_prefetch(a + ahead * a_stride + k, 0, 2);
      }
      multiply_tile(rows, panels + p * depth * tile_batches, depth,
                    {to.c + i * to.stride + j, to.stride, to.rows - i, to.columns - j, to.adds});
    }
  }
}

template <class T>
void multiply(const Chunk& chunk) {
  constexpr Index block_columns = block_bytes / (most_depth * sizeof(T));
  const auto [a, b, c, rows, inner, columns] = gemm::Operands<T>(chunk);
  auto& panels = chunk.state<std::vector<Batch<T>>>(
      std::min(inner, most_depth) * round_up(std::min(columns, block_columns), tile_columns<T>) / width<T>);
  for (Index j = 0; j < columns; j += block_columns) {
    for (Index k = 0; k < inner; k += most_depth) {
      const Index depth = std::min(most_depth, inner - k);
      const Target<T> to{c + j, columns, rows, std::min(block_columns, columns - j), k > 0};
      pack_block(b + k * columns + j, columns, depth, to.columns, panels.data());
      multiply_block(a + k, inner, panels.data(), depth, to);
    }
  }
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(multiply)})
