#include "common/files/timing_columns.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <algorithm>

#include "common/series_names.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Words words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool names_a_side(std::string_view name) {
  return is_cpu_series(lower_case(name)) || is_gpu_series(lower_case(name));
}

// Zero if it is no unit.
double seconds_in(std::string_view unit) {
  if (is_one_of(unit, {"s", "sec", "secs", "second", "seconds", "秒"})) return 1;
  if (is_one_of(unit, {"ms", "msec", "millis", "milliseconds", "毫秒"})) return 1e-3;
  if (is_one_of(unit, {"us", "usec", "\u00b5s", "\u03bcs", "micros", "microseconds", "微秒"})) return 1e-6;
  return is_one_of(unit, {"ns", "nsec", "nanos", "nanoseconds", "纳秒"}) ? 1e-9 : 0;
}

// A spread, a rate or one phase, which would pass for a very good time.
bool is_no_whole_time(std::string_view heading) {
  std::string words = lower_case(heading);
  std::replace_if(
      words.begin(), words.end(),
      [](char c) { return std::string_view("_-./()[]").find(c) != std::string_view::npos; }, ' ');
  for (const std::string& word : split(words, ' ')) {
    if (is_one_of(word,
                  {"std",      "stdev", "stddev", "sd",       "dev",       "err",        "error", "var",
                   "variance", "ci",    "min",    "max",      "speedup",   "ratio",      "flops", "gflops",
                   "tflops",   "gflop", "gb",     "gbps",     "bandwidth", "throughput", "h2d",   "d2h",
                   "htod",     "dtoh",  "upload", "download", "result",    "threads",    "block"}))
      return true;
  }
  return words.find("标准差") != std::string::npos || words.find("加速比") != std::string::npos;
}

// "Time (ms)", "time_ms" and "time/ms" are a name and a unit.
struct Heading {
  explicit Heading(std::string_view text) {
    std::string plain(text);
    for (const auto& [wide, narrow] : {std::pair<std::string_view, const char*>{"（", "("}, {"）", ")"}}) {
      if (const std::size_t at = plain.find(wide); at != std::string::npos)
        plain.replace(at, wide.size(), narrow);
    }
    const std::string open = plain.substr(0, plain.find_last_not_of(")] ") + 1);
    const std::size_t start = open.find_last_of("([_/ ") + 1;
    unit_s = seconds_in(lower_case(open.substr(start)));
    name = unit_s > 0 ? open.substr(0, open.substr(0, start).find_last_not_of("([_/ ") + 1) : plain;
    first_word = lower_case(name.substr(0, name.find_first_of("([_ ")));
  }
  std::string name;
  std::string first_word;
  double unit_s = 0;
};

double unit_for(std::string_view heading, std::string_view unit) {
  const double stated_s = Heading(heading).unit_s;
  const double asked_s = seconds_in(unit);
  if (!unit.empty() && asked_s == 0)
    throw UsageError("--unit: " + unknown_name("unit", unit, {"s", "ms", "us", "ns"}));
  if (stated_s > 0 && asked_s > 0 && stated_s != asked_s)
    throw UsageError(fmt::format("--unit {} contradicts the column {}", unit, in_quotes(heading)));
  if (stated_s == 0 && asked_s == 0)
    throw UsageError(
        fmt::format("the column {} does not say its unit; give --unit s, ms, us or ns", in_quotes(heading)));
  return std::max(stated_s, asked_s);
}

}  // namespace

std::string series_named(std::string_view name) {
  if (!names_a_side(name))
    throw UsageError(fmt::format("the series {} begins with neither cpu nor gpu", in_quotes(name)));
  return lower_case(name.substr(0, 3)) + std::string(name.substr(3));
}

std::optional<TimingColumns> timing_columns(const std::vector<std::string_view>& cells,
                                            std::string_view unit) {
  if (cells.size() == 3 && cells[0].find_first_of("0123456789") == 0 && names_a_side(cells[1])) {
    return TimingColumns{
        .has_header = false,
        .width = 3,
        .series = 1,
        .times = {{2, unit_for(unit.empty() ? "seconds" : "3", unit)}},
        .note = fmt::format("there is no header, so the columns are size, series and time [{}]",
                            unit.empty() ? "s" : unit)};
  }
  TimingColumns columns{.width = cells.size()};
  std::optional<std::size_t> size;
  std::vector<std::size_t> of_one_series;
  std::vector<std::size_t> of_any_series;
  std::vector<std::size_t> others;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const Heading heading(cells[column]);
    const auto is = [&](Words words) { return is_one_of(heading.first_word, words); };
    if (!size && is({"size", "n", "elements", "规模", "大小"})) {
      size = column;
    } else if (!columns.series &&
               is({"series", "device", "version", "variant", "method", "implementation", "系列", "设备"})) {
      columns.series = column;
    } else if (!columns.workload && is({"workload", "algo", "algorithm", "benchmark", "operation", "op",
                                        "task", "负载", "算法"})) {
      columns.workload = column;
    } else if (is({"block", "blocksize", "threads", "streams", "tile"})) {
      columns.settings.push_back({column, std::string(cells[column])});
    } else if (is({"dtype", "precision", "dim"})) {
      columns.parameters.push_back({column, std::string(cells[column])});
    } else if (is_no_whole_time(cells[column])) {
      others.push_back(column);
    } else if (names_a_side(heading.name)) {
      of_one_series.push_back(column);
    } else {
      (heading.unit_s > 0 || is({"time", "elapsed", "duration", "runtime", "时间", "耗时"}) ? of_any_series
                                                                                            : others)
          .push_back(column);
    }
  }
  const std::vector<std::size_t>& times = columns.series ? of_any_series : of_one_series;
  if (!size || times.empty()) return std::nullopt;
  if (columns.series && times.size() > 1)
    throw UsageError(fmt::format("both {} and {} look like the time; keep one", in_quotes(cells[times[0]]),
                                 in_quotes(cells[times[1]])));
  columns.size = *size;
  std::vector<std::string> notes;
  for (const std::size_t column : times) {
    columns.times.push_back({column, unit_for(cells[column], unit),
                             columns.series ? "" : series_named(Heading(cells[column]).name)});
    notes.push_back(fmt::format("{} [{}]", in_quotes(cells[column]),
                                split(seconds_text(columns.times.back().unit_s), ' ').back()));
  }
  const std::vector<std::size_t>& unused = columns.series ? of_one_series : of_any_series;
  others.insert(others.end(), unused.begin(), unused.end());
  std::vector<std::string> names;
  names.reserve(others.size());
  for (const std::size_t column : others)
    names.push_back(in_quotes(
        columns.left_out.emplace_back(TimingColumns::Named{column, std::string(cells[column])}).name));
  columns.note = "the times are " + join(notes) + (names.empty() ? "" : "; columns left out: " + join(names));
  return columns;
}

}  // namespace breakeven
