// One-dimensional transforms of any length, side by side in the lanes of a batch.
#pragma once

#include "butterflies.hpp"
#include "transform.hpp"

namespace breakeven::fft {

/// Into radices, in the order of their passes. Empty if a prime is too large.
inline std::vector<Index> radices_of(Index n) {
  std::vector<Index> radices;
  int twos = std::countr_zero(static_cast<std::uint64_t>(n));
  n >>= twos;
  for (Index prime = 3; prime <= largest_radix; prime += 2) {
    for (; n % prime == 0; n /= prime) radices.push_back(prime);
  }
  // The last pass needs no twiddles, so the largest radix gains most there.
  if (twos == 1) radices.push_back(2);
  for (; twos >= 2 && twos % 3 != 0; twos -= 2) radices.push_back(4);
  radices.insert(radices.end(), twos / 3, 8);
  return n == 1 ? radices : std::vector<Index>();
}

/// Decimation in frequency, in place. Each pass leaves `radix` shorter transforms, one after
/// another. They are finished one at a time, so most passes find their data in the first cache.
template <class T>
class Passes {
 public:
  explicit Passes(Index n) : places_(n) {
    Index length = n;
    for (const Index radix : radices_of(n)) {
      Pass& pass = passes_.emplace_back(Pass{radix, length / radix, routine_for(radix)});
      for (Index j = 1; j < pass.span; ++j) {
        for (Index k = 1; k < radix; ++k) pass.twiddles.push_back(half_turns<T>(2 * j * k, length));
      }
      for (Index k = 1; radix % 2 == 1 && 2 * k < radix; ++k) {
        for (Index j = 1; 2 * j < radix; ++j)
          pass.roots.push_back(half_turns<T>(2 * (j * k % radix), radix));
      }
      for (Index k = 0; k < n; ++k) places_[k] += k / (n / length) % radix * pass.span;
      length = pass.span;
    }
  }

  /// Where each output is left.
  [[nodiscard]] const std::vector<Index>& places() const { return places_; }

  /// The first pass reads `from`, which may be `x` itself.
  void operator()(const Point<T>* from, Point<T>* x, std::size_t first_pass = 0) const {
    constexpr Index cached_points = (24 << 10) / sizeof(Point<T>);
    const Pass& first = passes_[first_pass];
    const Index length = first.radix * first.span;
    first.routine(first, from, x, length);
    for (std::size_t i = first_pass + 1; length <= cached_points && i < passes_.size(); ++i)
      passes_[i].routine(passes_[i], x, x, length);
    for (Index k = 0; length > cached_points && k < first.radix; ++k)
      (*this)(x + k * first.span, x + k * first.span, first_pass + 1);
  }

 private:
  struct Pass;
  using Routine = void (*)(const Pass&, const Point<T>* from, Point<T>* to, Index length);
  struct Pass {
    Index radix;
    /// The length of the transforms that it leaves.
    Index span;
    Routine routine;
    std::vector<std::complex<T>> twiddles;
    std::vector<std::complex<T>> roots;
  };

  // `fixed` is 0 for an odd radix that is known only at run time.
  template <Index fixed, bool has_twiddles>
  [[gnu::always_inline]] static void butterfly(const Point<T>* from, Point<T>* to, Index radix,
                                               Index span, const std::complex<T>* twiddles,
                                               const std::complex<T>* roots) {
    Point<T> x[fixed > 0 ? fixed : largest_radix];
#pragma GCC unroll 8
    for (Index j = 0; j < radix; ++j) x[j] = from[j * span];
    const auto put = [&](Index k, const Point<T>& output) {
      to[k * span] = has_twiddles && k > 0 ? output * twiddles[k - 1] : output;
    };
    if constexpr (fixed > 0 && fixed % 2 == 0) {
      even_butterfly<fixed>(x, put);
    } else {
      odd_butterfly(x, radix, roots, put);
    }
  }

  template <Index fixed>
  [[gnu::flatten]] static void run(const Pass& pass, const Point<T>* from, Point<T>* to,
                                   Index length) {
    const Index radix = fixed > 0 ? fixed : pass.radix;
    const Index span = pass.span;
    const std::complex<T>* twiddles = pass.twiddles.data();
    const std::complex<T>* roots = pass.roots.data();
    for (Index at = 0; at < length; at += radix * span) {
      butterfly<fixed, false>(from + at, to + at, radix, span, nullptr, roots);
      for (Index j = 1; j < span; ++j)
        butterfly<fixed, true>(from + at + j, to + at + j, radix, span,
                               twiddles + (j - 1) * (radix - 1), roots);
    }
  }

  static Routine routine_for(Index radix) {
    constexpr Routine fixed[] = {nullptr, nullptr, run<2>, run<3>, run<4>,
                                 run<5>,  nullptr, run<7>, run<8>};
    return radix < std::ssize(fixed) ? fixed[radix] : run<0>;
  }

  std::vector<Pass> passes_;
  std::vector<Index> places_;
};

/// Any length from 2 on. One with a large prime becomes a convolution, by Bluestein's method.
template <class T>
class Lanes {
 public:
  explicit Lanes(Index n)
      : passes_(radices_of(n).empty() ? padded(n) : n), places_(passes_.places()) {
    const Index length = std::ssize(places_);
    if (length == n) return;
    std::vector<std::complex<long double>> filter(length);
    for (Index k = 0; k < n; ++k) {
      const auto turn = half_turns<long double>(k * k % (2 * n), n);
      chirp_.emplace_back(turn);
      filter[k] = filter[(length - k) % length] = std::conj(turn) / (1.0L * length);
      places_[k] = k;
    }
    Transform<long double>{length}(filter.data());
    filter_ = std::vector<std::complex<T>>(filter.begin(), filter.end());
  }

  /// The points of room that a call needs.
  [[nodiscard]] Index room() const { return 2 * std::ssize(filter_); }
  /// Where output k is left.
  [[nodiscard]] Index place(Index k) const { return places_[k]; }

  /// `from` may be `x` itself.
  void operator()(const Point<T>* from, Point<T>* x, Point<T>* room) const {
    if (chirp_.empty()) return passes_(from, x);
    const Index n = std::ssize(chirp_);
    const Index length = std::ssize(filter_);
    const std::vector<Index>& places = passes_.places();
    for (Index k = 0; k < n; ++k) room[k] = from[k] * chirp_[k];
    std::fill(room + n, room + length, Point<T>{simd::Batch<T>(0), simd::Batch<T>(0)});
    passes_(room, room);
    Point<T>* product = room + length;
    for (Index k = 0; k < length; ++k) product[k] = room[places[k]] * filter_[k];
    // The inverse transform is the forward one, read backwards.
    passes_(product, product);
    for (Index k = 0; k < n; ++k) x[k] = product[places[k == 0 ? 0 : length - k]] * chirp_[k];
  }

 private:
  static Index padded(Index n) {
    Index best = 4 * n;
    for (Index odd : {1, 3, 5, 7, 9}) {
      while (odd < 2 * n - 1) odd *= 2;
      best = std::min(best, odd);
    }
    return best;
  }

  Passes<T> passes_;
  std::vector<Index> places_;
  std::vector<std::complex<T>> chirp_;
  std::vector<std::complex<T>> filter_;
};

}  // namespace breakeven::fft
