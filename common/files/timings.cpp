#include "common/files/timings.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include "common/files/encoding.hpp"
#include "common/files/file.hpp"
#include "common/files/records.hpp"
#include "common/files/timing_columns.hpp"
#include "common/quantities.hpp"
#include "common/series_names.hpp"
#include "common/statistics.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

constexpr Index most_timing_bytes = 256 * mebi;
constexpr std::size_t most_timing_rows = 20000;
constexpr int most_title_lines = 20;

class Samples {
 public:
  Samples(const TimingColumns& columns, bool decimal_comma, std::string workload)
      : columns_(columns), decimal_comma_(decimal_comma), workload_(std::move(workload)) {}

  // Throws UsageError without the line's number.
  void add(const std::vector<std::string_view>& cells) {
    if (cells.size() > columns_.width)
      throw UsageError(fmt::format("it has {} cells, but the header has {}", cells.size(), columns_.width));
    const auto cell = [&](std::size_t column) {
      return column < cells.size() ? cells[column] : std::string_view();
    };
    const Index size = parse_count("the size", cell(columns_.size));
    const std::string workload(columns_.workload ? cell(*columns_.workload) : workload_);
    for (const TimingColumns::Time& time : columns_.times) {
      // With a column per series, a gap is a size that one of them did not run.
      if (!columns_.series && cell(time.column).empty()) continue;
      const std::optional<double> number = number_in(cell(time.column), decimal_comma_);
      if (!number || !(*number * time.unit_s > 1e-15 && *number * time.unit_s < 1e9)) {
        throw UsageError(fmt::format(
            "the time {} is {}", in_quotes(cell(time.column)),
            number == 0 ? "zero; time several calls at once, and divide" : "not a positive number"));
      }
      row_for(workload, size, columns_.series ? series_named(cell(*columns_.series)) : time.series)
          .samples_s.push_back(*number * time.unit_s);
    }
  }

  std::vector<Measurement> rows() && {
    for (Measurement& row : rows_) row.median_s = median(row.samples_s);
    return std::move(rows_);
  }

 private:
  Measurement& row_for(const std::string& workload, Index size, const std::string& series) {
    const auto [place, is_new] = places_.try_emplace({workload, size, series}, rows_.size());
    if (!is_new) return rows_[place->second];
    if (rows_.size() == most_timing_rows)
      throw UsageError(
          fmt::format("there are more than {} combinations of size and series", most_timing_rows));
    Measurement& row = rows_.emplace_back(Measurement{Subject{workload}});
    row.size = size;
    row.series = series;
    return row;
  }

  const TimingColumns& columns_;
  bool decimal_comma_;
  std::string workload_;
  std::map<std::tuple<std::string, Index, std::string>, std::size_t> places_;
  std::vector<Measurement> rows_;
};

Timings parse_timings(const std::string& text, const std::string& name, std::string_view unit) {
  if (text.substr(0, 4096).find('\0') != std::string::npos)
    throw UsageError("this is not text; save the timings as CSV");
  const Dialect dialect = detect_dialect(text);
  Records records(text, dialect);
  std::optional<TimingColumns> columns;
  for (int line = 0; !columns && line < most_title_lines && records.next(); ++line)
    columns = timing_columns(records.cells(), unit);
  if (!columns)
    throw UsageError(
        "it needs the columns size, series and seconds, or size and a column for each series whose name "
        "begins with cpu or gpu");

  const std::vector<std::string_view> header = records.cells();
  Samples samples(*columns, dialect.decimal_comma, name);
  for (bool has_row = !columns->has_header || records.next(); has_row; has_row = records.next()) {
    // Several outputs joined into one file repeat their header.
    if (columns->has_header && records.cells() == header) continue;
    try {
      samples.add(records.cells());
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("line {}: {}", records.line(), error.what()));
    }
  }
  Timings timings{std::move(samples).rows()};
  std::size_t count = 0;
  for (const Measurement& row : timings.rows) count += row.samples_s.size();
  timings.description =
      fmt::format("{} samples; {}", grouped_digits(static_cast<Index>(count)), columns->note);
  for (const auto& [side, is_on_it] : {std::pair{"cpu", &is_cpu_series}, {"gpu", &is_gpu_series}}) {
    if (std::none_of(timings.rows.begin(), timings.rows.end(),
                     [is_so = is_on_it](const Measurement& row) { return is_so(row.series); }))
      throw UsageError(fmt::format("it has no times of a series whose name begins with {}", side));
  }
  return timings;
}

}  // namespace

Timings read_timings(const std::filesystem::path& path, std::string_view unit) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored) &&
      std::filesystem::file_size(path, ignored) > most_timing_bytes)
    throw UsageError(fmt::format("{}: a file of timings may have {} at most", path.string(),
                                 bytes_text(most_timing_bytes)));
  std::string bytes = read_file(path);
  try {
    Timings timings = parse_timings(as_utf8(std::move(bytes)), path.stem().string(), unit);
    timings.description = path.filename().string() + ": " + timings.description;
    return timings;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace breakeven
