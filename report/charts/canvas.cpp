#include "report/charts/canvas.hpp"

#include <cctype>

#include "report/charts/styles.hpp"
#include "report/language.hpp"
#include "report/lines.hpp"

namespace breakeven {
namespace {

constexpr double page_margin = 4;

std::string closed_with(const char* tag, std::string_view tip) {
  return tip.empty() ? "/>" : fmt::format("><title>{}</title></{}>", escaped(tip), tag);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : typeset(text)) {
    safe += std::string_view("<>&\"'").find(c) == std::string_view::npos
                ? std::string(1, c)
                : fmt::format("&#{};", static_cast<int>(c));
  }
  return safe;
}

std::string name_with_source(const std::string& name, Origin source) {
  if (source == Origin::measured) return name;
  return source == Origin::recorded ? tr("{} (recorded)", name) : tr("{} (predicted)", name);
}

double Canvas::text_width(std::string_view text) {
  double ems = 0;
  const std::string shown = typeset(text);
  for (const std::string_view character : characters_of(shown)) {
    const auto is_in = [&](std::string_view set) {
      return set.find(character) != std::string_view::npos;
    };
    const bool is_capital = std::isupper(static_cast<unsigned char>(character[0])) != 0;
    ems += character.size() > 1 || is_in("mwMW%@") ? 1.02
           : is_in("ijltfrI .,:;!|'()[]/-")        ? 0.37
           : is_capital || is_in("&=+<>#^~")       ? 0.8
                                                   : 0.63;
  }
  return ems * font_size;
}

std::vector<std::string> Canvas::lines_of(std::string_view text, double line_width,
                                          std::size_t most_lines) {
  std::vector<std::string> lines =
      wrapped(text.substr(0, 400 * most_lines), line_width, text_width);
  if (lines.size() <= most_lines) return lines;
  lines.resize(most_lines);
  lines.back() = wrapped(lines.back(), line_width - text_width("..."), text_width).front() + "...";
  return lines;
}

void Canvas::text(double x, double y, std::string_view content, Anchor anchor) {
  if (content.empty()) return;
  const double half = text_width(content) / 2;
  if (anchor == Anchor::middle) x = std::max(std::min(x, width - half), half);
  constexpr const char* anchors[] = {"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  svg_ += fmt::format(R"(<text x="{:.0f}" y="{:.0f}"{}>{}</text>)", x, y + 0.35 * font_size,
                      anchors[static_cast<int>(anchor)], escaped(content));
}

void Canvas::upright_text(double x, double y, std::string_view content, double room) {
  svg_ += fmt::format(
      R"svg(<text transform="translate({:.0f} {:.0f}) rotate(-90)" text-anchor="middle">{}</text>)svg",
      x + 0.35 * font_size, y, escaped(lines_of(content, room, 1).front()));
}

void Canvas::rule(double x1, double y1, double x2, double y2, Ink ink) {
  constexpr const char* inks[] = {R"("#e3e3e3")", R"("#444")", R"("#444" stroke-dasharray="2 3")"};
  const std::string ending =
      fmt::format(R"(" stroke={} stroke-width="1"/>)", inks[static_cast<int>(ink)]);
  // Rules of one ink that follow each other share an element, which keeps a long report small.
  if (svg_.ends_with(ending))
    svg_.resize(svg_.size() - ending.size());
  else
    svg_ += R"(<path d=")";
  svg_ += fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}{}", x1, y1, x2, y2, ending);
}

void Canvas::box(double x, double y, double box_width, double height, std::string_view fill,
                 std::string_view tip) {
  svg_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"{})",
                      x, y, box_width, height, fill, closed_with("rect", tip));
}

void Canvas::begin_key(std::size_t number, const Key& key) {
  const styles::Style style = styles::style_of(key.style);
  svg_ += fmt::format(R"(<g data-key="{}" stroke="{}" fill="{}">)", number, style.colour,
                      style.hollow ? "#fff" : style.colour);
}

void Canvas::end_key() {
  svg_ += "</g>";
}

void Canvas::line(std::string_view path, Origin source) {
  constexpr const char* dashes[] = {"", R"( stroke-dasharray="6 3")", R"( stroke-dasharray="2 3")"};
  if (!path.empty())
    svg_ += fmt::format(R"(<path d="{}" fill="none"{}/>)", path, dashes[static_cast<int>(source)]);
}

void Canvas::marker(double x, double y, const Key& key, std::string_view tip) {
  svg_ += fmt::format(R"(<path d="M{:.1f} {:.1f}{}"{})", x, y, styles::style_of(key.style).marker,
                      closed_with("path", tip));
}

void Canvas::bar(double x, double y, double bar_width, double height, const Key& key, int texture,
                 std::string_view tip) {
  constexpr double opacities[] = {0.5, 1, 0.12};
  svg_ += fmt::format(
      R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" fill-opacity="{}" stroke-width="0.8"{})",
      x, y, std::max(bar_width, 0.5), height, styles::style_of(key.style).colour,
      opacities[texture % 3], closed_with("rect", tip));
}

double Canvas::x_axis(const Scale& scale, const std::string& label, double top, double bottom) {
  const std::vector<Scale::Tick> ticks = scale.ticks(true);
  for (const Scale::Tick& tick : ticks)
    rule(scale.place(tick.value), top, scale.place(tick.value), bottom + 3, Ink::grid);
  for (const Scale::Tick& tick : ticks)
    text(scale.place(tick.value), bottom + 14, tick.text, Anchor::middle);
  text((scale.place(0) + scale.place(1e300)) / 2, bottom + 34, lines_of(label, width, 1).front(),
       Anchor::middle);
  return bottom + 48;
}

double Canvas::legend(double top, const std::vector<Key>& keys,
                      const std::function<void(std::size_t, double, double)>& draw) {
  constexpr double sample = 32;
  std::vector<std::vector<std::string>> names;
  double widest = 0;
  for (const Key& key : keys) {
    for (const std::string& line : names.emplace_back(
             lines_of(name_with_source(key.name, key.source), width - sample - 24, 2)))
      widest = std::max(widest, text_width(line));
  }
  const auto columns = static_cast<std::size_t>(
      std::clamp((width - page_margin) / (sample + widest + 10), 1.0, 4.0));
  double y = top;
  for (std::size_t first = 0; first < keys.size(); first += columns) {
    std::size_t most_lines = 1;
    for (std::size_t i = first; i < std::min(keys.size(), first + columns); ++i) {
      const double x = page_margin + static_cast<double>(i - first) * (width - page_margin) /
                                         static_cast<double>(columns);
      svg_ += fmt::format(R"(<g data-legend="{}">)", i);
      draw(i, x, y + line_height / 2);
      for (std::size_t line = 0; line < names[i].size(); ++line)
        text(x + sample, y + (static_cast<double>(line) + 0.5) * line_height, names[i][line]);
      svg_ += "</g>";
      most_lines = std::max(most_lines, names[i].size());
    }
    y += static_cast<double>(most_lines) * line_height;
  }
  return y;
}

std::string Canvas::finish(const Chart& chart, double top) {
  svg_ += R"(<g fill="#555">)";
  for (const std::string& note : chart.notes) {
    for (const std::string& line :
         note.empty() ? std::vector<std::string>() : lines_of(note, width - 2 * page_margin, 12)) {
      text(page_margin, top + 2 + line_height / 2, line);
      top += line_height;
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" role="img" aria-label="{2}" font-family="Helvetica, Arial, 'Liberation Sans', 'Noto Sans CJK SC', sans-serif" font-size="{3}" stroke-width="1.4"><rect width="100%" height="100%" fill="#fff"/>{4}</g></svg>)",
      width, top + 6, escaped(chart.caption), font_size, svg_);
}

}  // namespace breakeven
