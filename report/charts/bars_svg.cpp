#include <algorithm>

#include "report/charts/canvas.hpp"
#include "report/language.hpp"

namespace breakeven {
namespace {

constexpr double widest_label = 250;
constexpr double widest_text = 170;

Scale scale_for(const Bars& bars) {
  std::vector<double> ends;
  for (const Bars::Row& row : bars.rows) {
    for (const Bars::Bar& bar : row.bars) ends.push_back(bar.end);
  }
  if (bars.x.quantity == Quantity::ratio) ends.push_back(1);
  return {bars.x, ends};
}

struct RowText {
  std::vector<std::string> label;
  std::vector<std::string> text;

  [[nodiscard]] double height() const {
    return 2 + Canvas::line_height * static_cast<double>(std::max(label.size(), text.size()));
  }
};

void draw_bars(Canvas& canvas, const Bars& bars, const Bars::Row& row, const Scale& x, double y) {
  for (const Bars::Bar& bar : row.bars) {
    if (!x.can_show(bar.end)) continue;
    const Key& key = bars.keys[bar.key];
    const std::string tip = tr("{}: {}", name_with_source(key.name, row.source),
                               value_text(bar.end - bar.start, bars.x.quantity));
    canvas.begin_key(bar.key, key);
    if (bars.x.logarithmic) {
      // Staggered, so that equal values do not hide each other.
      const double along = row.bars.size() > 1 ? static_cast<double>(&bar - row.bars.data()) /
                                                     static_cast<double>(row.bars.size() - 1)
                                               : 0.5;
      canvas.marker(x.place(bar.end), y + 10 * along - 5, key, tip);
    } else {
      canvas.bar(x.place(bar.start), y - 6.5, x.place(bar.end) - x.place(bar.start), 13, key,
                 bars.has_legend ? static_cast<int>(bar.key) : 0, tip);
    }
    canvas.end_key();
  }
}

}  // namespace

std::string svg_of(const Bars& bars, const Chart& chart) {
  constexpr double top = 6;
  std::vector<RowText> texts;
  double left = 24;
  double right = Canvas::width - 24;
  double bottom = top;
  for (const Bars::Row& row : bars.rows) {
    const RowText& text = texts.emplace_back(RowText{Canvas::lines_of(row.label, widest_label, 3),
                                                     Canvas::lines_of(row.text, widest_text, 2)});
    for (const std::string& line : text.label) left = std::max(left, Canvas::text_width(line) + 10);
    for (const std::string& line : text.text)
      right = std::min(right, Canvas::width - Canvas::text_width(line) - 10);
    bottom += text.height();
  }

  Canvas canvas;
  Scale x = scale_for(bars);
  x.set_pixels(left, right);
  double end = canvas.x_axis(x, bars.x.label, top, bottom);
  canvas.rule(left, bottom, right, bottom, Canvas::Ink::axis);
  if (bars.x.quantity == Quantity::ratio)
    canvas.rule(x.place(1), top, x.place(1), bottom, Canvas::Ink::axis);
  double y = top;
  for (std::size_t i = 0; i < texts.size(); y += texts[i++].height()) {
    const double middle = y + texts[i].height() / 2;
    const auto write = [&](const std::vector<std::string>& lines, double at,
                           Canvas::Anchor anchor) {
      for (std::size_t line = 0; line < lines.size(); ++line)
        canvas.text(at,
                    middle + Canvas::line_height * (static_cast<double>(line) -
                                                    static_cast<double>(lines.size() - 1) / 2),
                    lines[line], anchor);
    };
    write(texts[i].label, left - 7, Canvas::Anchor::end);
    write(texts[i].text, right + 7, Canvas::Anchor::start);
    if (bars.x.logarithmic) canvas.rule(left, middle, right, middle, Canvas::Ink::grid);
    draw_bars(canvas, bars, bars.rows[i], x, middle);
  }
  if (bars.has_legend) {
    end = canvas.legend(end, bars.keys, [&](std::size_t i, double at_x, double at_y) {
      canvas.begin_key(i, bars.keys[i]);
      bars.x.logarithmic
          ? canvas.marker(at_x + 18, at_y, bars.keys[i], "")
          : canvas.bar(at_x, at_y - 6, 26, 12, bars.keys[i], static_cast<int>(i), "");
      canvas.end_key();
    });
  }
  return canvas.finish(chart, end);
}

}  // namespace breakeven
