#include "harness/report/chart.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/series_names.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

constexpr double page_width = 640;
constexpr double left = 64;
constexpr double right = page_width - 24;
constexpr double top = 32;
constexpr double bottom = 330;
constexpr double legend_top = bottom + 62;
constexpr double legend_step = 18;

// Cool colours are the CPU's and warm ones the GPU's, in the order of `all_series`. Markers tell them apart
// in grey.
constexpr const char* colours[] = {"#8a8a8a", "#56b4e9", "#0072b2", "#009e73", "#5c8a00",
                                   "#b08900", "#cc79a7", "#882255", "#e69f00", "#7b4fc9",
                                   "#8c510a", "#d55e00", "#000000"};
constexpr const char* markers[] = {"M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0", "M-3 -3h6v6h-6z",
                                   "M0 -4.5L4 3H-4z", "M0 -4.5L4.5 0 0 4.5 -4.5 0z", "M0 4.5L4 -3H-4z"};

// Maps the logarithm of a range onto pixels, with a margin so that one point alone still has a place.
class Axis {
 public:
  Axis(double least, double most, double from, double to)
      : low_(std::log(least / 1.25)), high_(std::log(most * 1.25)), from_(from), to_(to) {}
  [[nodiscard]] double place(double value) const {
    return std::lerp(from_, to_, (std::log(value) - low_) / (high_ - low_));
  }
  [[nodiscard]] bool holds(double value) const { return std::log(value) >= low_ && std::log(value) <= high_; }
  [[nodiscard]] double decades() const { return (high_ - low_) / std::log(10); }

 private:
  double low_;
  double high_;
  double from_;
  double to_;
};

std::string label(double x, double y, const char* anchor, std::string_view text, const char* more = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}"{}>{}</text>)", x, y, anchor, more,
                     escaped(text));
}

std::string rule(double x1, double y1, double x2, double y2, const char* style = R"(stroke="#e3e3e3")") {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" {}/>)", x1, y1, x2, y2, style);
}

std::string opening(const std::string& title, double height) {
  return fmt::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" role="img" aria-label="{}" font-family="sans-serif" font-size="12">)",
             page_width, height, escaped(title)) +
         label(left, 18, "start", title, R"( font-weight="bold")");
}

std::string time_ticks(const Axis& axis) {
  std::string svg;
  const std::vector<double> steps =
      axis.decades() < 0.8 ? std::vector<double>{1, 1.5, 2, 3, 5, 7} : std::vector<double>{1, 2, 5};
  for (int exponent = -12; exponent < 6; ++exponent) {
    for (const double step : steps) {
      const double seconds = step * std::pow(10, exponent);
      if (!axis.holds(seconds) || (step > 1 && axis.decades() > 2.5)) continue;
      const std::vector<std::string> parts = split(seconds_text(seconds), ' ');
      svg += rule(left, axis.place(seconds), right, axis.place(seconds));
      svg += label(left - 6, axis.place(seconds) + 4, "end",
                   fmt::format("{:g} {}", std::stod(parts[0]), parts[1]));
    }
  }
  return svg;
}

// At the measured sizes, from the largest down, wherever a label has room.
std::string size_ticks(const Axis& axis, std::vector<double> sizes) {
  std::string svg;
  std::sort(sizes.rbegin(), sizes.rend());
  double free_below = page_width + 16;
  for (const double size : sizes) {
    const std::string text = count_text(static_cast<Index>(size));
    const double half = 4.0 * static_cast<double>(text.size());
    const double x = std::min(axis.place(size), page_width - half);
    if (x + half + 16 > free_below) continue;
    svg += rule(axis.place(size), top, axis.place(size), bottom) + label(x, bottom + 17, "middle", text);
    free_below = x - half;
  }
  return svg;
}

std::string line_svg(const Chart::Line& line, std::size_t number, std::size_t siblings_before, const Axis& x,
                     const Axis& y, const std::string& unit) {
  const SeriesInfo* info = series_info(line.series);
  const std::size_t style = info != nullptr ? info - std::begin(all_series) : number;
  const char* colour = colours[style % std::size(colours)];
  const auto marker = [&](double at_x, double at_y, const std::string& tip) {
    return fmt::format(
        R"svg(<path transform="translate({:.1f} {:.1f})" d="{}" stroke="{}" fill="{}"><title>{}</title></path>)svg",
        at_x, at_y, markers[(style + siblings_before) % std::size(markers)], colour,
        siblings_before > 0 ? "#fff" : colour, escaped(tip));
  };
  const std::string name = line.name + (line.recorded ? ", recorded" : "");
  const std::string stroke = fmt::format(R"(fill="none" stroke="{}" stroke-width="1.6"{})", colour,
                                         line.recorded ? R"( stroke-dasharray="5 3")" : "");
  std::string path;
  std::string marks;
  for (const Chart::Point& point : line.points) {
    path +=
        fmt::format("{}{:.1f} {:.1f}", path.empty() ? "M" : "L", x.place(point.size), y.place(point.seconds));
    marks += marker(x.place(point.size), y.place(point.seconds),
                    fmt::format("{}: {} at {} {}", name, seconds_text(point.seconds),
                                count_text(static_cast<Index>(point.size)), unit));
  }
  const std::size_t legend_row = number / 2;
  const double legend_x = 16 + static_cast<double>(number % 2) * page_width / 2;
  const double legend_y = legend_top + static_cast<double>(legend_row) * legend_step;
  return fmt::format(R"(<path d="{}" {}/>)", path, stroke) + marks +
         rule(legend_x, legend_y, legend_x + 28, legend_y, stroke.c_str()) +
         marker(legend_x + 14, legend_y, name) + label(legend_x + 34, legend_y + 4, "start", name);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    safe += std::string_view("<>&\"'").find(c) == std::string_view::npos
                ? std::string(1, c)
                : fmt::format("&#{};", static_cast<int>(c));
  }
  return safe;
}

std::string chart_svg(const Chart& chart) {
  std::vector<double> sizes;
  std::vector<double> times_s;
  for (const Chart::Line& line : chart.lines) {
    for (const Chart::Point& point : line.points) {
      sizes.push_back(point.size);
      times_s.push_back(point.seconds);
    }
  }
  if (sizes.empty()) return "";
  const auto [least_size, most_size] = std::minmax_element(sizes.begin(), sizes.end());
  const auto [least_s, most_s] = std::minmax_element(times_s.begin(), times_s.end());
  const Axis x(*least_size, *most_size, left, right);
  const Axis y(*least_s, *most_s, bottom, top);

  std::string svg = opening(
      chart.title, legend_top + legend_step * static_cast<double>(ceil_div(std::ssize(chart.lines), 2)));
  svg += time_ticks(y) + size_ticks(x, sizes) +
         label((left + right) / 2, bottom + 37, "middle", chart.size_unit);
  svg += fmt::format(R"(<path d="M{} {}V{}H{}" fill="none" stroke="#444"/>)", left, top, bottom, right);
  if (chart.crossover && x.holds(*chart.crossover)) {
    const double at = x.place(*chart.crossover);
    const bool flip = at > (left + right) / 2;
    svg += rule(at, top, at, bottom, R"(stroke="#444" stroke-dasharray="2 3")");
    svg += label(at + (flip ? -5 : 5), top + 12, flip ? "end" : "start", "end-to-end crossover");
  }
  for (auto line = chart.lines.begin(); line != chart.lines.end(); ++line) {
    const auto siblings = std::count_if(
        chart.lines.begin(), line, [&](const Chart::Line& other) { return other.series == line->series; });
    svg += line_svg(*line, line - chart.lines.begin(), siblings, x, y, chart.size_unit);
  }
  return svg + "</svg>";
}

std::string timeline_svg(const std::string& title, const std::vector<Span>& spans) {
  constexpr const char* phase_names[] = {"upload", "kernel", "download"};
  constexpr const char* phase_colours[] = {"#e69f00", "#009e73", "#0072b2"};
  Index streams = 0;
  double end_s = 0;
  for (const Span& span : spans) {
    streams = std::max(streams, span.stream + 1);
    end_s = std::max(end_s, span.end_s);
  }
  if (end_s <= 0) return "";
  const double row = std::clamp(160.0 / static_cast<double>(streams), 6.0, 22.0);
  const double base = top + row * static_cast<double>(streams);
  const auto place = [&](double seconds) { return std::lerp(left + 10, right - 10, seconds / end_s); };
  std::string svg = opening(title, base + 50);
  for (int tick = 0; tick <= 4; ++tick) {
    const double seconds = end_s * tick / 4;
    svg += rule(place(seconds), top, place(seconds), base) +
           label(place(seconds), base + 16, "middle", tick == 0 ? "0" : seconds_text(seconds));
  }
  for (Index stream = 0; stream < streams; stream += static_cast<Index>(std::ceil(14 / row))) {
    svg += label(left + 4, top + row * (static_cast<double>(stream) + 0.5) + 4, "end",
                 fmt::format("stream {}", stream));
  }
  const auto bar = [&](double x, double y, double length, double height, Phase phase,
                       const std::string& tip) {
    return fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"><title>{}</title></rect>)", x,
        y, std::max(length, 0.8), height, phase_colours[static_cast<int>(phase)], tip);
  };
  for (const Span& span : spans) {
    svg += bar(place(span.start_s), top + row * static_cast<double>(span.stream) + 1,
               place(span.end_s) - place(span.start_s), row - 2, span.phase,
               fmt::format("{}: {}", phase_names[static_cast<int>(span.phase)],
                           seconds_text(span.end_s - span.start_s)));
  }
  for (int phase = 0; phase < 3; ++phase) {
    svg += bar(left + 110 * phase, base + 30, 14, 12, static_cast<Phase>(phase), phase_names[phase]);
    svg += label(left + 110 * phase + 20, base + 40, "start", phase_names[phase]);
  }
  return svg + "</svg>";
}

}  // namespace breakeven
