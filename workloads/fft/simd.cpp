// A lane takes a row, and later a column. Between the two stages the matrix lies in strips, each of
// a batch's worth of columns, so that the second stage has its data in one piece.
#include "../shared/transpose.hpp"
#include "lanes.hpp"
#include "plain.hpp"

namespace {
using namespace breakeven;
using fft::Point;
using simd::Batch;

template <class T>
constexpr Index lanes = simd::width<T>;

template <class T>
struct Plan {
  Plan(Index rows, Index columns)
      : height(rows),
        width(columns),
        across(width),
        down(height),
        // An odd length, so that the strips do not evict each other from the cache.
        strip_points(round_up(height, lanes<T>) + 1),
        room_points(std::max(round_up(width, lanes<T>) + across.room(), height + down.room())),
        strips(new Point<T>[ceil_div(width, lanes<T>) * strip_points]) {}

  Index height;
  Index width;
  fft::Lanes<T> across;
  fft::Lanes<T> down;
  Index strip_points;
  Index room_points;
  // Not cleared, so that each thread is the first to touch its part.
  std::unique_ptr<Point<T>[]> strips;
  // One for each thread. The plan serves any number of them.
  std::vector<Point<T>> rooms;
};

// Stores leave a core in order, so each would wait for its own cache line. This asks for the lines
// beforehand, which lets those waits overlap.
template <class Element>
[[gnu::always_inline]] inline void claim(Element* first, Index count) {
  auto* bytes = reinterpret_cast<char*>(first);
  for (Index at = 0; at < count * Index{sizeof(Element)}; at += simd::cache_line_bytes) {
#ifdef __AVX512F__
    // Every such CPU has it, but the compiler's level does not include it.
    asm volatile("prefetchw %0" : : "m"(bytes[at]));
#else
    __builtin_prefetch(bytes + at, 1);
#endif
  }
}

// Transposing also parts the real from the imaginary parts. The last row repeats.
template <class T>
void load_rows(const T* x, Index count, Index width, Point<T>* points) {
  const Index length = 2 * width;
  for (Index next = 0; next < length; next += lanes<T>) {
    const Index at = std::min(next, length - lanes<T>);
    Batch<T> square[lanes<T>];
    BREAKEVEN_UNROLL
    for (Index r = 0; r < lanes<T>; ++r)
      square[r] = simd::load(x + std::min(r, count - 1) * length + at);
    simd::transpose(square);
    BREAKEVEN_UNROLL
    for (Index e = 0; e < lanes<T>; e += 2) points[(at + e) / 2] = {square[e], square[e + 1]};
  }
}

// The last strip ends with the row, and so may repeat columns of the one before.
template <class T>
Index first_column(Index strip, Index width) {
  return std::min(strip * lanes<T>, width - lanes<T>);
}

template <class T>
void transform_rows(const Plan<T>& plan, const T* x, Index first, Point<T>* room) {
  load_rows(x + first * 2 * plan.width, plan.height - first, plan.width, room);
  plan.across(room, room, room + plan.width);
  for (Index strip = 0; strip * lanes<T> < plan.width; ++strip) {
    Point<T>* to = &plan.strips[strip * plan.strip_points + first];
    const Index column = first_column<T>(strip, plan.width);
    if ((strip + 1) * lanes<T> < plan.width) claim(to + plan.strip_points, lanes<T>);
    for (const auto part : {&Point<T>::re, &Point<T>::im}) {
      Batch<T> square[lanes<T>];
      BREAKEVEN_UNROLL
      for (Index e = 0; e < lanes<T>; ++e) square[e] = room[plan.across.place(column + e)].*part;
      simd::transpose(square);
      BREAKEVEN_UNROLL
      for (Index r = 0; r < lanes<T>; ++r) to[r].*part = square[r];
    }
  }
}

template <class T, Index half>
struct Zip {
  static constexpr Index lane(Index i) { return i % 2 * lanes<T> + half * lanes<T> / 2 + i / 2; }
};

template <class T>
void transform_columns(const Plan<T>& plan, Index strip, Point<T>* room, T* y, bool beyond_cache) {
  constexpr Index rows_ahead = 8;
  // Other cores have written the strip. Only to read it saves taking it from them a second time.
  plan.down(&plan.strips[strip * plan.strip_points], room, room + plan.height);
  const Index length = 2 * plan.width;
  T* first = y + 2 * first_column<T>(strip, plan.width);
  const bool streams = beyond_cache && length % lanes<T> == 0;
  // A small result stays in the cores' own caches from call to call.
  const bool claims = !streams && plan.height * length * Index{sizeof(T)} >= Index{4} << 20;
  const simd::Writer<T> out(first, streams);
  for (Index k = 0; k < plan.height; ++k) {
    if (claims) claim(first + std::min(k + rows_ahead, plan.height - 1) * length, 2 * lanes<T>);
    const Point<T> point = room[plan.down.place(k)];
    out.store(k * length, simd::shuffle<Zip<T, 0>>(point.re, point.im));
    out.store(k * length + lanes<T>, simd::shuffle<Zip<T, 1>>(point.re, point.im));
  }
}

template <class T>
void transform(const Chunk& chunk) {
  const Index height = chunk.items;
  const auto width = chunk.value<Index>("width");
  if (std::min(height, width) < lanes<T>) return fft::transform_plainly<T>(chunk);
  const Index groups = ceil_div(height, lanes<T>);
  const Index strips = ceil_div(width, lanes<T>);
  const Index parts = std::min<Index>(chunk.threads, std::min(groups, strips));
  auto& plan = chunk.state<Plan<T>>(height, width);
  plan.rooms.resize(std::max(std::ssize(plan.rooms), parts * plan.room_points));
  const T* x = chunk.in<T>("x");
  T* y = chunk.out<T>("y");
  chunk.stage(parts, [&](Index part) {
    for (Index g = groups * part / parts; g < groups * (part + 1) / parts; ++g)
      transform_rows(plan, x, g * lanes<T>, &plan.rooms[part * plan.room_points]);
  });
  chunk.stage(parts, [&](Index part) {
    for (Index s = strips * part / parts; s < strips * (part + 1) / parts; ++s)
      transform_columns(plan, s, &plan.rooms[part * plan.room_points], y, chunk.beyond_cache);
  });
}

}  // namespace

BREAKEVEN_VARIANTS({"xsimd", BREAKEVEN_REALS(transform)})
