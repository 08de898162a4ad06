#pragma once

#include <breakeven/chunk.hpp>

namespace breakeven::gemm {

/// So that a tile's offsets, and every extent that a BLAS is given, fit 32 bits.
inline constexpr Index max_extent = Index{1} << 23;

/// A chunk's rows of A and C, and all of B, in C order.
template <class T>
struct Operands {
  explicit Operands(const Chunk& chunk)
      : a(chunk.in<T>("a")),
        b(chunk.in<T>("b")),
        c(chunk.out<T>("c")),
        rows(chunk.items),
        inner(chunk.value<Index>("inner")),
        columns(chunk.value<Index>("columns")) {}

  const T* a;
  const T* b;
  T* c;
  Index rows;
  Index inner;
  Index columns;
};

/// The same for a CPU thread, which may have only some of the columns of B and C.
template <class T>
struct OwnColumns : Operands<T> {
  explicit OwnColumns(const Chunk& chunk) : Operands<T>(chunk), stride(this->columns) {
    this->b += chunk.first_column();
    this->c += chunk.first_column();
    this->columns = chunk.end_column() - chunk.first_column();
  }

  /// From one row of B or C to the next.
  Index stride;
};

}  // namespace breakeven::gemm
