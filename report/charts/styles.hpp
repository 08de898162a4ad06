// A colour and a marker for everything that is drawn. No two styles share a marker, so greyscale
// loses nothing.
#pragma once

#include "record/series_id.hpp"

namespace breakeven::styles {

/// A style is its number in `style_of`. Each series has its own in the table of series.
inline constexpr int best_cpu = 14;
inline constexpr int end_to_end = 15;
inline constexpr int from_pinned = 16;
inline constexpr int count = 22;

/// For things that are no series, such as variants or machines, by their number.
constexpr int other(std::size_t number) {
  constexpr int in_turn[] = {best_cpu, end_to_end, 4, 7, 6,  1, 13, 10, 11, 0,
                             2,        5,          8, 9, 12, 3, 16, 17, 18, 19};
  return in_turn[number % std::size(in_turn)];
}

inline int of_series(SeriesId series) {
  return info_of(series).name.empty() ? other(0) : info_of(series).style;
}

struct Style {
  const char* colour;
  /// A path of relative steps, from the centre.
  const char* marker;
  bool hollow;
};

inline Style style_of(int style) {
  constexpr const char* circle = "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0";
  constexpr const char* square = "m-3.2-3.2h6.4v6.4h-6.4z";
  constexpr const char* up = "m0-4.5l4 7.5h-8z";
  constexpr const char* down = "m0 4.5l4-7.5h-8z";
  constexpr const char* left = "m-4.5 0l7.5 4v-8z";
  constexpr const char* right = "m4.5 0l-7.5 4v-8z";
  constexpr const char* diamond = "m0-4.6l4.6 4.6-4.6 4.6-4.6-4.6z";
  constexpr const char* plus = "m-1.3-4.5h2.6v3.2h3.2v2.6h-3.2v3.2h-2.6v-3.2h-3.2v-2.6h3.2z";
  constexpr const char* hourglass = "m-3.6-3.8h7.2l-7.2 7.6h7.2z";
  constexpr const char* tee = "m-4-4h8v2.6h-2.7v5.4h-2.6v-5.4h-2.7z";
  constexpr const char* star =
      "m0-5l1.4 3.3 3.4 .2-2.6 2.3 .8 3.4-3-1.9-3 1.9 .8-3.4-2.6-2.3 3.4-.2z";
  // After the palettes of Okabe and Ito, and of Tol, for colour-blind readers. The CPU is grey or
  // blue.
  constexpr Style all[] = {
      {"#6e6e6e", circle, true},  {"#3a9fd8", square, true},     {"#0072b2", up, true},
      {"#332288", diamond, true}, {"#009e73", diamond, false},   {"#7a7a1f", down, true},
      {"#c98a00", left, false},   {"#cc79a7", right, false},     {"#882255", plus, false},
      {"#8c510a", left, true},    {"#aa4499", star, false},      {"#117733", right, true},
      {"#cc6677", down, false},   {"#000000", hourglass, false}, {"#0072b2", circle, false},
      {"#d55e00", square, false}, {"#aa4499", up, false},        {"#332288", plus, true},
      {"#8c510a", star, true},    {"#2d8f85", hourglass, true},  {"#332288", tee, false},
      {"#b2182b", tee, true}};
  static_assert(std::size(all) == count);
  return all[style % count];
}

}  // namespace breakeven::styles
