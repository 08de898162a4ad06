#include "common/files/timings.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include "common/files/dialect.hpp"
#include "common/files/encoding.hpp"
#include "common/files/reader.hpp"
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

bool is_gap(std::string_view cell) {
  return cell.empty() || cell == "-" || cell == "NA" || cell == "N/A" || cell == "n/a" || cell == "OOM";
}

// Where commas mark decimals, "100.000" is a hundred thousand.
Index size_in(std::string_view cell, const Dialect& dialect) {
  std::string digits(cell);
  const std::vector<std::string> groups = split(cell, '.');
  const auto has_three_digits = [](const std::string& group) {
    return group.size() == 3 && group.find_first_not_of("0123456789") == std::string::npos;
  };
  const bool may_be_grouped = groups.size() > 1 && groups[0].size() <= 3 &&
                              std::all_of(groups.begin() + 1, groups.end(), has_three_digits);
  if (may_be_grouped && (dialect.decimal_comma || (dialect.separator == ';' && !dialect.grouped))) {
    std::erase(digits, '.');
  } else if (may_be_grouped && !dialect.grouped) {
    throw UsageError(
        fmt::format("the point in the size {} may mark decimals or thousands; remove it, or give --decimal "
                    "point if it marks decimals",
                    in_quotes(cell)));
  }
  if (dialect.grouped && !dialect.decimal_comma && number_in(cell, dialect)) std::erase(digits, ',');
  return parse_count("the size", digits);
}

class Samples {
 public:
  Samples(const TimingColumns& columns, Dialect dialect, std::string workload)
      : columns_(columns), dialect_(dialect), workload_(std::move(workload)) {}

  // Throws UsageError without the line's number.
  void add(std::vector<std::string_view> cells) {
    if (cells.size() > columns_.width)
      throw UsageError(fmt::format("it has {} cells, but the header has {}", cells.size(), columns_.width));
    cells.resize(columns_.width);
    Measurement row{Subject{std::string(columns_.workload ? cells[*columns_.workload] : workload_)}};
    row.size = size_in(cells[columns_.size], dialect_);
    for (const auto& [column, name] : columns_.parameters) row.params[name] = std::string(cells[column]);
    for (const auto& [column, name] : columns_.settings) {
      if (!is_gap(cells[column]))
        row.setting += fmt::format("{}{}={}", row.setting.empty() ? "" : " ", name, cells[column]);
    }
    std::vector<std::string_view> labels;
    for (const TimingColumns::Named& unused : columns_.left_out)
      labels.push_back(number_in(cells[unused.column], dialect_.decimal_comma) ? "" : cells[unused.column]);

    for (const TimingColumns::Time& time : columns_.times) {
      const std::string_view cell = cells[time.column];
      // With a column per series, a gap is a size that one of them did not run.
      if (!columns_.series && is_gap(cell)) continue;
      const double seconds = number_in(cell, dialect_).value_or(-1) * time.unit_s;
      if (!(seconds > 1e-15 && seconds < 1e9))
        throw UsageError(fmt::format(
            "the time {} is {}", in_quotes(cell),
            seconds == 0 ? "zero; time several calls at once, and divide" : "not a positive number"));
      row.series = columns_.series ? series_named(cells[*columns_.series]) : time.series;
      row_like(row, labels).samples_s.push_back(seconds);
    }
  }

  std::vector<Measurement> rows() && {
    for (Measurement& row : rows_) row.median_s = median(row.samples_s);
    return std::move(rows_);
  }

 private:
  // Samples that differ in a word of a column that is left out may be of different experiments.
  Measurement& row_like(const Measurement& row, const std::vector<std::string_view>& labels) {
    const auto [place, is_new] = places_.try_emplace({row.label(), row.size, row.name()}, rows_.size());
    if (is_new) {
      if (rows_.size() == most_timing_rows)
        throw UsageError(
            fmt::format("there are more than {} combinations of size and series", most_timing_rows));
      rows_.push_back(row);
      labels_.push_back(labels);
    }
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const std::string_view first = labels_[place->second][i];
      if (first == labels[i] || first.empty() || labels[i].empty()) continue;
      throw UsageError(
          fmt::format("the column {} has both {} and {} for one size and series; name it workload if these "
                      "are different experiments, or remove it",
                      in_quotes(columns_.left_out[i].name), in_quotes(first), in_quotes(labels[i])));
    }
    return rows_[place->second];
  }

  const TimingColumns& columns_;
  Dialect dialect_;
  std::string workload_;
  std::map<std::tuple<std::string, Index, std::string>, std::size_t> places_;
  std::vector<Measurement> rows_;
  std::vector<std::vector<std::string_view>> labels_;
};

Timings parse_timings(const std::string& text, const std::string& name, std::string_view unit,
                      Decimal decimal) {
  if (text.substr(0, 4096).find('\0') != std::string::npos)
    throw UsageError("this is not text; save the timings as CSV");
  const Dialect dialect = detect_dialect(text, decimal);
  Records records(text, dialect);
  std::optional<TimingColumns> columns;
  for (int line = 0; !columns && line < most_title_lines && records.next(); ++line)
    columns = timing_columns(records.cells(), unit);
  if (!columns)
    throw UsageError(
        "it needs the columns size, series and seconds, or size and a column for each series whose name "
        "begins with cpu or gpu");

  const std::vector<std::string_view> header = records.cells();
  Samples samples(*columns, dialect, name);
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

Timings read_timings(const std::filesystem::path& path, std::string_view unit, Decimal decimal) {
  try {
    const std::string name =
        path == "-" ? "timings" : (path.extension() == ".gz" ? path.stem() : path).stem().string();
    Timings timings =
        parse_timings(as_utf8(Reader(path, most_timing_bytes).read_to_end()), name, unit, decimal);
    timings.description = name_for_message(path.filename()) + ": " + timings.description;
    return timings;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name_for_message(path), error.what()));
  }
}

}  // namespace breakeven
