// The SVG that the kinds of chart share.
#pragma once

#include <functional>

#include "report/charts/scale.hpp"

namespace breakeven {

/// Text that stays text in HTML and SVG, within attributes too.
std::string escaped(std::string_view text);

/// "name (recorded)", where it is.
std::string name_with_source(const std::string& name, Origin source);

class Canvas {
 public:
  /// At a page's 160 mm, the text is just under 10 points.
  static constexpr double width = 600;
  static constexpr double font_size = 13;
  static constexpr double line_height = 18;
  enum class Anchor : std::uint8_t { start, middle, end };
  enum class Ink : std::uint8_t { grid, axis, guide };

  /// No font can be asked, so this is an estimate that errs on the wide side.
  static double text_width(std::string_view text);
  /// At most `most_lines`, the last of them cut short if need be.
  static std::vector<std::string> lines_of(std::string_view text, double line_width,
                                           std::size_t most_lines);

  /// `y` is the text's middle. A centred text moves inwards rather than leave the page.
  void text(double x, double y, std::string_view content, Anchor anchor = Anchor::start);
  void upright_text(double x, double y, std::string_view content, double room);
  void rule(double x1, double y1, double x2, double y2, Ink ink);
  void box(double x, double y, double box_width, double height, std::string_view fill,
           std::string_view tip = {});

  /// What is drawn between these two has the key's colour, and is hidden when its entry in the
  /// legend is clicked.
  void begin_key(std::size_t number, const Key& key);
  void end_key();
  /// `path` is SVG's. The line is dashed or dotted as the source has it.
  void line(std::string_view path, Origin source = Origin::measured);
  void marker(double x, double y, const Key& key, std::string_view tip);
  /// Keys differ in their texture as well as their colour.
  void bar(double x, double y, double bar_width, double height, const Key& key, int texture,
           std::string_view tip);

  /// Grid lines from `top` to `bottom`, and below them the ticks and the label. Returns where they
  /// end.
  double x_axis(const Scale& scale, const std::string& label, double top, double bottom);

  /// Entries that flow from `top`; `draw` gets each one's number, and the left end of 26 pixels for
  /// its sample. Returns where they end.
  double legend(double top, const std::vector<Key>& keys,
                const std::function<void(std::size_t, double x, double y)>& draw);

  /// The whole SVG, with the chart's notes from `top`.
  std::string finish(const Chart& chart, double top);

 private:
  std::string svg_;
};

std::string svg_of(const Plot& plot, const Chart& chart);
std::string svg_of(const Bars& bars, const Chart& chart);
std::string svg_of(const WinnerMap& map, const Chart& chart);

}  // namespace breakeven
