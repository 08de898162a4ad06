#include "common/results_file.hpp"

#include <fmt/format.h>

#include "common/files/file.hpp"
#include "common/results_fields.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

// Opens containers down to `levels` deep; what lies deeper stays on one line.
void append_indented(std::string& text, const json::Json& value, int levels, const std::string& indent) {
  if (levels == 0 || !value.is_structured() || value.empty()) {
    text += json::dump(value);
    return;
  }
  text += value.is_object() ? "{" : "[";
  const char* separator = "\n";
  for (const auto& item : value.items()) {
    text += separator + indent + "  ";
    if (value.is_object()) text += json::dump(item.key()) + ": ";
    const bool nested = item.key() == "probe";
    append_indented(text, item.value(), nested ? levels : levels - 1, indent + "  ");
    separator = ",\n";
  }
  text += "\n" + indent + (value.is_object() ? "}" : "]");
}

void check_curves(const Probe& probe) {
  for (const auto& [name, curve] : probe.curves) {
    if (curve.median_s.size() != curve.x.size() || curve.best_s.size() != curve.x.size()) {
      throw UsageError(fmt::format("the curve {} has columns of unequal length", in_quotes(name)));
    }
  }
}

void check(const Results& results) {
  for (const Measurement& row : results.measurements) {
    const auto positive = [](double seconds) { return seconds > 0; };
    if (row.size < 1 || row.median_s.value_or(1) <= 0 ||
        !std::all_of(row.samples_s.begin(), row.samples_s.end(), positive)) {
      throw UsageError(
          fmt::format("a row of {} has a size or a time that is not positive", in_quotes(row.series)));
    }
    if (std::any_of(row.timeline.begin(), row.timeline.end(),
                    [](const Span& span) { return span.stream < 0 || span.stream > 4096; }))
      throw UsageError(fmt::format("a timeline of {} has a stream that cannot be", in_quotes(row.series)));
  }
  check_curves(results.probe);
  if (results.recording) check_curves(results.recording->probe);
}

}  // namespace

std::string name_of(Status status) {
  return std::string(names(status).at(static_cast<std::size_t>(status)));
}

std::string name_of(Origin source) {
  return std::string(names(source).at(static_cast<std::size_t>(source)));
}

std::string name_of(ColumnRole role) {
  return std::string(names(role).at(static_cast<std::size_t>(role)));
}

std::string results_text(const Results& results) {
  std::string text;
  append_indented(text, json::write(results), 2, "");
  return text + "\n";
}

std::string verdicts_text(const Results& results) {
  Results shown = results;
  if (results.prediction.empty()) shown.measurements.clear();
  const json::Json all = json::write(shown);
  json::Json chosen;
  for (const char* name :
       {"verdicts", "columns", "work_unit", "reuse", "prediction", "warnings", "measurements"}) {
    if (all.contains(name) && (!all[name].empty() || chosen.empty())) chosen[name] = all[name];
  }
  std::string text;
  append_indented(text, chosen, 2, "");
  return text + "\n";
}

Results load_results(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::string bytes =
      read_file(std::filesystem::is_directory(path, ignored) ? path / "results.json" : path);
  try {
    const json::Parsed document = json::parse(bytes);
    if (!document.is_object() || !document.contains("format") || !document["format"].is_number_integer()) {
      throw UsageError("this is not a results file: it has no format number");
    }
    if (document["format"] > results_format) {
      throw UsageError(fmt::format("its format is {}, and this version reads up to {}; update breakeven",
                                   document["format"].dump(), results_format));
    }
    Results results;
    json::read(document, results);
    check(results);
    return results;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::string saved_results_path(const std::string& given) {
  const char* variable = std::getenv("BREAKEVEN_RESULTS");
  return given.empty() && variable != nullptr ? variable : given;
}

}  // namespace breakeven
