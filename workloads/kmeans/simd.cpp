// Each lane has a point of its own, so no sum or comparison crosses lanes, whatever k and dim are.
#include <breakeven/simd.hpp>

#include <limits>

#include "../shared/transpose.hpp"
#include "lloyd.hpp"

namespace {
using namespace breakeven;
using simd::Batch;

// Two batches of points against four centres: eight sums, which keep both multiply-add units busy.
constexpr int batches = 2;
constexpr int centres_at_once = 4;

template <class T>
class SideBySide {
 public:
  explicit SideBySide(const kmeans::Clustering<T>& of) : of_(of), coordinates_(of.dim * group) {}

  void operator()(Index begin, Index end) {
    for (Index first = begin; first < end; first += group) {
      const Index count = std::min(group, end - first);
      lay_side_by_side(of_.points + first * of_.dim, count);
      simd::prefetch_ahead(of_.points + first * of_.dim, count * of_.dim);
      T nearest[group];
      find_nearest(nearest);
      for (Index p = 0; p < count; ++p)
        of_.labels[first + p] = static_cast<std::int32_t>(nearest[p]);
    }
  }

 private:
  static constexpr Index group = batches * simd::width<T>;
  using Sums = Batch<T>[centres_at_once][batches];

  void lay_side_by_side(const T* points, Index count) {
    constexpr Index width = simd::width<T>;
    const Index dim = of_.dim;
    if (count < group || dim < width) {
      for (Index p = 0; p < count; ++p) {
        for (Index d = 0; d < dim; ++d) coordinates_[d * group + p] = points[p * dim + d];
      }
      return;
    }
    for (Index p = 0; p < group; p += width) {
      for (Index next = 0; next < dim; next += width) {
        const Index d = std::min(next, dim - width);
        Batch<T> square[width];
        BREAKEVEN_UNROLL
        for (Index r = 0; r < width; ++r) square[r] = simd::load(points + (p + r) * dim + d);
        simd::transpose(square);
        T* to = &coordinates_[d * group + p];
        BREAKEVEN_UNROLL
        for (Index r = 0; r < width; ++r) square[r].store_aligned(to + r * group);
      }
    }
  }

  // Past the last centre, it serves again.
  [[gnu::always_inline]] void measure(int first, Sums& sums) const {
    const T* centres[centres_at_once];
    BREAKEVEN_UNROLL
    for (int c = 0; c < centres_at_once; ++c) {
      centres[c] = of_.centres + Index{std::min(first + c, of_.k - 1)} * of_.dim;
      sums[c][0] = sums[c][1] = Batch<T>(0);
    }
    for (int d = 0; d < of_.dim; ++d) {
      BREAKEVEN_UNROLL
      for (int b = 0; b < batches; ++b) {
        const Batch<T> x = simd::load(&coordinates_[d * group + b * simd::width<T>]);
        BREAKEVEN_UNROLL
        for (int c = 0; c < centres_at_once; ++c) {
          const Batch<T> difference = x - Batch<T>(centres[c][d]);
          sums[c][b] = multiply_add(difference, difference, sums[c][b]);
        }
      }
    }
  }

  void find_nearest(T* labels) const {
    const Batch<T> far(std::numeric_limits<T>::infinity());
    Batch<T> least[batches] = {far, far};
    Batch<T> nearest[batches] = {Batch<T>(0), Batch<T>(0)};
    for (int first = 0; first < of_.k; first += centres_at_once) {
      Sums sums;
      measure(first, sums);
      BREAKEVEN_UNROLL
      for (int c = 0; c < centres_at_once; ++c) {
        BREAKEVEN_UNROLL
        for (int b = 0; b < batches; ++b) {
          const auto is_nearer = sums[c][b] < least[b];
          nearest[b] = xsimd::select(is_nearer, Batch<T>(static_cast<T>(first + c)), nearest[b]);
          least[b] = xsimd::select(is_nearer, sums[c][b], least[b]);
        }
      }
    }
    for (int b = 0; b < batches; ++b) nearest[b].store_unaligned(labels + b * simd::width<T>);
  }

  // A copy, which no store of a label can change, as far as the compiler knows.
  const kmeans::Clustering<T> of_;
  /// The group's points, coordinate by coordinate.
  std::vector<T, xsimd::aligned_allocator<T, 64>> coordinates_;
};

template <class T>
void side_by_side(const Chunk& chunk) {
  kmeans::take_steps<T, SideBySide<T>>(chunk);
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(side_by_side)})
