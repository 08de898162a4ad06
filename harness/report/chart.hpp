// Charts, as descriptions and as SVG.
#pragma once

#include "common/results.hpp"

namespace breakeven {

/// Time against size, on logarithmic axes.
struct Chart {
  struct Point {
    double size = 0;
    double seconds = 0;
  };
  struct Line {
    std::string name;
    /// The series whose colour and marker the line has.
    std::string series;
    /// Dashed, and labelled as recorded.
    bool recorded = false;
    std::vector<Point> points;
  };
  std::string title;
  std::string size_unit;
  std::vector<Line> lines;
  /// A crossover to mark.
  std::optional<double> crossover;
};

/// Empty if the chart has no points.
std::string chart_svg(const Chart& chart);

/// A row per stream, with a bar per copy and kernel.
std::string timeline_svg(const std::string& title, const std::vector<Span>& spans);

/// Text that stays text in HTML and SVG, within attributes too.
std::string escaped(std::string_view text);

}  // namespace breakeven
