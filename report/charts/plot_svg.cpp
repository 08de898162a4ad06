#include <algorithm>
#include <cmath>

#include "report/charts/canvas.hpp"
#include "report/language.hpp"

namespace breakeven {
namespace {

constexpr double plot_height = 270;

// An interval that one outlier has stretched is cut at the frame, and does not squeeze the lines.
std::pair<Scale, Scale> scales_for(const Plot& plot) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Plot::Line& line : plot.lines) {
    for (const Plot::Point& point : line.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  if (plot.y.quantity == Quantity::ratio) ys.push_back(1);
  return {{plot.x, xs}, {plot.y, ys}};
}

void draw_line(Canvas& canvas, const Plot& plot, const Plot::Line& line, const Scale& x,
               const Scale& y) {
  std::vector<Plot::Point> points = line.points;
  std::erase_if(points, [&](const Plot::Point& point) {
    return !x.can_show(point.x) || !y.can_show(point.y);
  });
  std::string path;
  std::string whiskers;
  for (const Plot::Point& point : points) {
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? "M" : "L", x.place(point.x),
                        y.place(point.y));
    // A shorter one would lie within the marker.
    if (point.high > point.low && y.place(point.low) - y.place(point.high) > 4)
      whiskers += fmt::format("M{:.1f} {:.1f}h5m-2.5 0V{:.1f}m-2.5 0h5", x.place(point.x) - 2.5,
                              y.place(point.low), y.place(point.high));
  }
  if (line.joined) canvas.line(path, line.key.source);
  canvas.line(whiskers);
  for (const Plot::Point& point : line.marked ? points : std::vector<Plot::Point>()) {
    const std::string interval =
        point.high > point.low ? " " + tr("({} to {})", value_text(point.low, plot.y.quantity),
                                          value_text(point.high, plot.y.quantity))
                               : "";
    canvas.marker(
        x.place(point.x), y.place(point.y), line.key,
        tr("{}: {} at {}", name_with_source(line.key.name, line.key.source),
           value_text(point.y, plot.y.quantity) + interval, value_text(point.x, plot.x.quantity)));
  }
}

// Each label takes the first free place around its point. Where there is none, the table of numbers
// has it.
void draw_labels(Canvas& canvas, const Plot& plot, const Scale& x, const Scale& y) {
  struct Box {
    double x;
    double y;
    double half_width;
    double half_height;
  };
  std::vector<Box> taken;
  for (const Plot::Line& line : plot.lines) {
    for (const Plot::Point& point : line.marked ? line.points : std::vector<Plot::Point>())
      taken.push_back({x.place(point.x), y.place(point.y), 3, 3});
  }
  for (const Plot::Line& line : plot.lines) {
    for (const Plot::Point& point : line.points) {
      if (point.label.empty()) continue;
      const double half = Canvas::text_width(point.label) / 2;
      for (const auto& [right, down] : {std::pair{line.marked ? 1 : -1, line.marked ? 0 : -1},
                                        {-1, 0},
                                        {0, -1},
                                        {0, 1},
                                        {1, -1},
                                        {-1, -1},
                                        {1, 1},
                                        {-1, 1},
                                        {0, -2},
                                        {0, 2},
                                        {2, -2},
                                        {-2, -2},
                                        {2, 2},
                                        {-2, 2}}) {
        const Box box{x.place(point.x) + right * (half + 7), y.place(point.y) + down * 15, half,
                      Canvas::line_height / 2};
        const auto overlaps = [&](const Box& other) {
          return std::abs(box.x - other.x) < box.half_width + other.half_width &&
                 std::abs(box.y - other.y) < box.half_height + other.half_height;
        };
        const bool is_inside = box.x - half > x.place(0) && box.x + half < Canvas::width &&
                               box.y > Canvas::line_height / 2 &&
                               box.y + box.half_height < y.place(0);
        if (!is_inside || std::any_of(taken.begin(), taken.end(), overlaps)) continue;
        if (std::abs(down) > 1)
          canvas.rule(x.place(point.x), y.place(point.y), box.x, box.y - 4 * down,
                      Canvas::Ink::guide);
        canvas.text(box.x, box.y, point.label, Canvas::Anchor::middle);
        taken.push_back(box);
        break;
      }
    }
  }
}

}  // namespace

std::string svg_of(const Plot& plot, const Chart& chart) {
  Canvas canvas;
  auto [x, y] = scales_for(plot);
  const double top = plot.mark ? 26 : 12;
  const double bottom = top + plot_height;
  y.set_pixels(bottom, top);
  const std::vector<Scale::Tick> y_ticks = y.ticks(false);
  double left = 50;
  for (const Scale::Tick& tick : y_ticks) left = std::max(left, 32 + Canvas::text_width(tick.text));
  const double right = Canvas::width - 16;
  x.set_pixels(left, right);

  const bool shows_mark = plot.mark && x.holds(plot.mark->x);
  if (shows_mark && plot.mark->interval.low && plot.mark->interval.high) {
    const double from = x.place(*plot.mark->interval.low);
    canvas.box(from, top, x.place(*plot.mark->interval.high) - from, plot_height, "#ddd");
  }
  for (const Scale::Tick& tick : y_ticks)
    canvas.text(left - 6, y.place(tick.value), tick.text, Canvas::Anchor::end);
  canvas.upright_text(11, top + plot_height / 2, plot.y.label, plot_height + 20);
  for (const Scale::Tick& tick : y_ticks)
    canvas.rule(left - 3, y.place(tick.value), right, y.place(tick.value), Canvas::Ink::grid);
  const double legend_top = canvas.x_axis(x, plot.x.label, top, bottom);
  canvas.rule(left, top, left, bottom, Canvas::Ink::axis);
  canvas.rule(left, bottom, right, bottom, Canvas::Ink::axis);
  if (plot.y.quantity == Quantity::ratio)
    canvas.rule(left, y.place(1), right, y.place(1), Canvas::Ink::axis);
  if (shows_mark) {
    const std::string label = Canvas::lines_of(plot.mark->label, right - left, 1).front();
    canvas.rule(x.place(plot.mark->x), top - 4, x.place(plot.mark->x), bottom, Canvas::Ink::guide);
    canvas.text(std::max(x.place(plot.mark->x), left + Canvas::text_width(label) / 2), 11, label,
                Canvas::Anchor::middle);
  }

  std::vector<const Plot::Line*> lines;
  std::vector<Key> keys;
  for (const Plot::Line& line : plot.lines) {
    if (line.points.empty()) continue;
    canvas.begin_key(lines.size(), line.key);
    draw_line(canvas, plot, line, x, y);
    canvas.end_key();
    lines.push_back(&line);
    keys.push_back(line.key);
  }
  draw_labels(canvas, plot, x, y);
  return canvas.finish(
      chart, canvas.legend(legend_top, keys, [&](std::size_t i, double at_x, double at_y) {
        canvas.begin_key(i, keys[i]);
        if (lines[i]->joined)
          canvas.line(fmt::format("M{:.0f} {:.0f}h26", at_x, at_y), keys[i].source);
        if (lines[i]->marked) canvas.marker(at_x + 13, at_y, keys[i], "");
        canvas.end_key();
      }));
}

}  // namespace breakeven
