// Several steps in one pass over memory. A thread walks down a strip of the plate, and keeps two
// rows of each step in its first-level cache. A step is one row behind the one before. It also
// spoils one more cell on each side, so strips have margins, and need nothing from each other.
#include <breakeven/simd.hpp>

#include "plate.hpp"

namespace {
using namespace breakeven;
using simd::Batch;
using simd::width;

constexpr Index most_fused = 12;
constexpr Index rows_ahead = 4;
// With its margins. That many steps then take 32 KiB.
template <class T>
constexpr Index strip_width = 1216 / sizeof(T);

struct Stretch {
  Index begin;
  Index end;

  [[nodiscard]] Index size() const { return end - begin; }
  [[nodiscard]] Stretch widened(Index by, Index limit) const {
    return {std::max<Index>(0, begin - by), std::min(limit, end + by)};
  }
};

template <Index first>
struct From {
  static constexpr Index lane(Index i) { return first + i; }
};

// No later step needs the row above, so the new row takes its place.
template <class T>
[[gnu::always_inline]] inline void step_row(T* above, const T* row, const T* below, Index count) {
  Batch<T> before = simd::load(row - width<T>);
  Batch<T> own = simd::load(row);
#pragma GCC unroll 2
  for (Index j = 0; j < count; j += width<T>) {
    // A load across two cache lines costs more than a shuffle, and every such load of AVX-512 is
    // one.
    constexpr bool shuffles = sizeof(Batch<T>) == simd::cache_line_bytes;
    const Batch<T> after = simd::load(row + j + width<T>);
    const Batch<T> left =
        shuffles ? simd::shuffle<From<width<T> - 1>>(before, own) : simd::load(row + j - 1);
    const Batch<T> right = shuffles ? simd::shuffle<From<1>>(own, after) : simd::load(row + j + 1);
    heat::mean_of(simd::load(above + j), simd::load(below + j), left, right)
        .store_aligned(above + j);
    before = std::exchange(own, after);
  }
}

template <class T>
class Walk {
 public:
  Walk(const heat::Plate<T>& plate, Stretch rows, Stretch columns)
      : plate_(plate),
        rows_(rows),
        columns_(columns),
        held_(columns.widened(plate.steps, plate.width)) {
    const Index stride = round_up(held_.size(), width<T>) + width<T>;
    std::fill_n(cells_, (2 * plate.steps + 1) * stride + width<T>, T{0});
    newest_ = cells_ + width<T>;
    for (int step = 0; step < plate.steps; ++step) {
      above_[step] = newest_ + (2 * step + 1) * stride;
      middle_[step] = above_[step] + stride;
    }
  }

  /// Row `lead` comes in, and the row that is as many behind it as there are steps goes out.
  void advance(Index lead) {
    if (lead < plate_.height)
      std::copy_n(plate_.x + lead * plate_.width + held_.begin, held_.size(), newest_);
    const Index out = lead - plate_.steps;
    for (int step = 0; step < plate_.steps; ++step) {
      prefetch(plate_.x, lead + rows_ahead, step);
      prefetch(plate_.y, out + rows_ahead, step);
      const Index i = lead - step - 1;
      const Stretch needed = rows_.widened(plate_.steps - step - 1, plate_.height);
      if (i >= needed.begin && i < needed.end) take_step(i, above_[step], middle_[step]);
      newest_ = std::exchange(above_[step], std::exchange(middle_[step], newest_));
    }
    if (out >= rows_.begin)
      std::copy_n(newest_ + columns_.begin - held_.begin, columns_.size(),
                  plate_.y + out * plate_.width + columns_.begin);
  }

 private:
  void take_step(Index i, T* above, const T* row) const {
    const Index last = held_.size() - 1;
    if (!plate_.is_inner_row(i)) return static_cast<void>(std::copy_n(row, held_.size(), above));
    step_row(above, row, newest_, held_.size());
    if (held_.begin == 0) above[0] = row[0];
    if (held_.end == plate_.width) above[last] = row[last];
  }

  // The hardware does not follow such short rows. Each step asks for a part of a later one.
  // GCC would drop the call if it were not inlined, since it has no effect that it knows of.
  [[gnu::always_inline]] void prefetch(const T* plate, Index i, Index step) const {
    constexpr Index per_line = simd::cache_line_bytes / sizeof(T);
    const T* row = plate + std::clamp<Index>(i, 0, plate_.height - 1) * plate_.width + held_.begin;
    for (Index j = step * per_line; j < held_.size(); j += plate_.steps * per_line)
      __builtin_prefetch(row + j, 0, 2);
  }

  const heat::Plate<T> plate_;
  Stretch rows_;
  Stretch columns_;
  /// The columns and their margins.
  Stretch held_;
  // For each step, two rows as the step before has left them.
  T* above_[most_fused];
  T* middle_[most_fused];
  T* newest_;
  /// A batch of zeros stands on each side of a row.
  alignas(64) T cells_[(2 * most_fused + 1) * (strip_width<T> + width<T>)+width<T>];
};

template <class T>
void step_band(const heat::Plate<T>& plate, Stretch rows) {
  const Index strips =
      plate.width <= strip_width<T> ? 1 : ceil_div(plate.width, strip_width<T> - 2 * plate.steps);
  for (Index strip = 0; strip < strips; ++strip) {
    Walk<T> walk(plate, rows, {plate.width * strip / strips, plate.width * (strip + 1) / strips});
    for (Index lead = std::max<Index>(0, rows.begin - plate.steps); lead < rows.end + plate.steps;
         ++lead)
      walk.advance(lead);
  }
}

template <class T>
void fused(const Chunk& chunk) {
  const Index bands = std::min<Index>(chunk.threads, chunk.items);
  // More steps at once would spend over a quarter of the time on a band's margins.
  const Index at_once = std::clamp<Index>(chunk.items / bands / 3, 1, most_fused);
  const auto take_steps = [&](const Chunk& steps) {
    const heat::Plate<T> plate(steps);
    steps.stage(bands, [&](Index band) {
      step_band(plate, {plate.height * band / bands, plate.height * (band + 1) / bands});
    });
  };
  chunk.for_each_step(take_steps, at_once);
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(fused)})
