// Both kernels bring the sums of `width` rows into the lanes of one batch, so that the square root and the
// store are vector operations too.
#include <breakeven/simd.hpp>

#include <algorithm>

#include "metric.hpp"

namespace {
using namespace breakeven;
using namespace breakeven::distance;
using simd::Batch;
using simd::width;

template <class T>
struct Rows {
  const T* a;
  const T* b;
  T* d;
  Index count;
  Index dim;
  bool beyond_cache;
};

// Halves `count` batches of sums by adding neighbouring lanes, until one is left.
template <Index count, Metric metric, class T>
[[gnu::always_inline]] inline Sums<metric, Batch<T>> fold(const Sums<metric, Batch<T>>* sums) {
  if constexpr (count == 1) {
    return sums[0];
  } else {
    const auto low = fold<count / 2>(sums);
    const auto high = fold<count / 2>(sums + count / 2);
    return {simd::add_neighbours(low.ab, high.ab), simd::add_neighbours(low.aa, high.aa),
            simd::add_neighbours(low.bb, high.bb)};
  }
}

template <class T>
[[gnu::always_inline]] inline Batch<T> add_triples(Batch<T> x, Batch<T> y, Batch<T> z) {
  return simd::EveryThird<0, width<T>>::of(x, y, z) + simd::EveryThird<1, width<T>>::of(x, y, z) +
         simd::EveryThird<2, width<T>>::of(x, y, z);
}

// Up to four coordinates: `width` rows fill exactly `dim` batches, so no lane is idle.
template <Metric metric, Index dim, class T>
void short_rows(const Rows<T> rows) {
  const simd::Writer<T> writer(rows.d, rows.beyond_cache);
  Index i = 0;
  for (; i + width<T> <= rows.count; i += width<T>) {
    const T* a = rows.a + i * dim;
    const T* b = rows.b + i * dim;
    if (rows.beyond_cache) {
      simd::prefetch_ahead(a, dim * width<T>);
      simd::prefetch_ahead(b, dim * width<T>);
    }
    Sums<metric, Batch<T>> s[dim];
    for (Index k = 0; k < dim; ++k) s[k].add(simd::load(a + k * width<T>), simd::load(b + k * width<T>));
    if constexpr (dim == 3) {
      writer.store(
          i, finish<metric>(add_triples(s[0].ab, s[1].ab, s[2].ab), add_triples(s[0].aa, s[1].aa, s[2].aa),
                            add_triples(s[0].bb, s[1].bb, s[2].bb)));
    } else {
      writer.store(i, fold<dim>(s).distance());
    }
  }
  for (; i < rows.count; ++i) rows.d[i] = between<metric>(rows.a + i * dim, rows.b + i * dim, dim);
}

// Any length: the lanes run along a row. Its last load ends where the row ends, and `in_tail` masks the lanes
// that were counted already or belong to the row before.
template <Metric metric, class T>
void long_rows(const Rows<T> rows) {
  const Index dim = rows.dim;
  const Index tail = dim % width<T>;
  T lane_numbers[width<T>];
  for (Index lane = 0; lane < width<T>; ++lane) lane_numbers[lane] = static_cast<T>(lane);
  const auto in_tail = simd::load(lane_numbers) >= Batch<T>(static_cast<T>(width<T> - tail));
  const auto load_tail = [&](const T* row) {
    return xsimd::select(in_tail, simd::load(row + dim - width<T>), Batch<T>(0));
  };

  // For the first few short rows that last load would begin before the array.
  Index i = 0;
  for (; i < rows.count && (i + 1) * dim < width<T>; ++i) {
    rows.d[i] = between<metric>(rows.a + i * dim, rows.b + i * dim, dim);
  }
  Sums<metric, Batch<T>> sums[width<T>];
  for (; i < rows.count; i += width<T>) {
    const Index group = std::min(width<T>, rows.count - i);
    for (Index r = 0; r < group; ++r) {
      const T* a = rows.a + (i + r) * dim;
      const T* b = rows.b + (i + r) * dim;
      const auto prefetch = [&](Index k) {
        if (!rows.beyond_cache) return;
        simd::prefetch_ahead(a + k, 1);
        simd::prefetch_ahead(b + k, 1);
      };
      Sums<metric, Batch<T>> row;
      for (Index k = 0; k + width<T> <= dim; k += width<T>) {
        prefetch(k);
        row.add(simd::load(a + k), simd::load(b + k));
      }
      if (tail > 0) {
        prefetch(dim - tail);
        row.add(load_tail(a), load_tail(b));
      }
      sums[r] = row;
    }
    const Batch<T> distances = fold<width<T>>(sums).distance();
    if (group == width<T>) {
      distances.store_unaligned(rows.d + i);
    } else {
      simd::store_first(rows.d + i, distances, group);
    }
  }
}

template <class T>
void distances(const Chunk& chunk) {
  const Rows<T> rows{chunk.in<T>("a"), chunk.in<T>("b"),          chunk.out<T>("d"),
                     chunk.items,      chunk.value<Index>("dim"), chunk.beyond_cache};
  with_metric(chunk, [&](auto metric) {
    switch (rows.dim) {
      case 1:
        return short_rows<metric.value, 1>(rows);
      case 2:
        return short_rows<metric.value, 2>(rows);
      case 3:
        return short_rows<metric.value, 3>(rows);
      case 4:
        return short_rows<metric.value, 4>(rows);
      default:
        return long_rows<metric.value>(rows);
    }
  });
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(distances)})
