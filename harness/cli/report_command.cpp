#include "common/files/file.hpp"
#include "common/results_file.hpp"
#include "common/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/svg_converter.hpp"
#include "harness/report/chapters/chapters.hpp"
#include "harness/report/forms/forms.hpp"

namespace breakeven {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_runs = 10;

// A form brings the figures that it shows, and the SVG that they are made from.
std::set<std::string> formats_from(const Options& options) {
  const std::vector<std::string> known = {"html", "md", "tex", "csv", "svg", "pdf", "png"};
  std::set<std::string> formats;
  for (const std::string& name : options.formats.empty() ? known : split(options.formats, ',')) {
    if (std::find(known.begin(), known.end(), name) == known.end())
      throw UsageError("--formats: " + unknown_name("format", name, known));
    formats.insert(name);
    if (name == "tex") formats.insert("pdf");
    if (name != "html" && name != "csv") formats.insert("svg");
  }
  return formats;
}

void keep_named_workloads(const Options& options, std::vector<Results>& runs) {
  if (options.workloads.empty()) return;
  const std::vector<std::string> names = split(join(options.workloads, ","), ',');
  std::set<std::string> known;
  for (Results& results : runs) {
    for (const Subject& subject : subjects_of(results)) {
      known.insert(subject.workload);
      if (std::ranges::count(names, subject.workload) > 0) continue;
      std::erase_if(results.warnings,
                    [&](const std::string& text) { return text.starts_with(subject.label()); });
    }
    std::erase_if(results.measurements,
                  [&](const Measurement& row) { return std::ranges::count(names, row.workload) == 0; });
  }
  for (const std::string& name : names) {
    if (!known.contains(name))
      throw UsageError("--workloads: " + unknown_name("workload", name, {known.begin(), known.end()}));
  }
}

Files files_of(const Document& document, const std::vector<Results>& runs,
               const std::set<std::string>& formats) {
  Files files = formats.contains("tex") ? latex_files(document) : Files();
  if (formats.contains("html")) files["report.html"] = html_text(document);
  if (formats.contains("md")) files["report.md"] = markdown_text(document);
  if (formats.contains("csv")) files["measurements.csv"] = measurements_csv(runs);
  for (const Document::Block& block : document.blocks()) {
    const auto* chart = std::get_if<Chart>(&block);
    if (chart != nullptr && formats.contains("svg"))
      files["figures/" + chart->name + ".svg"] = chart_svg(*chart) + "\n";
    if (chart != nullptr && formats.contains("csv"))
      files["figures/" + chart->name + ".csv"] = csv_text(chart_numbers(*chart));
  }
  return files;
}

void write_files(const fs::path& folder, const Files& files) {
  for (const auto& [name, contents] : files) {
    std::error_code error;
    fs::create_directories((folder / name).parent_path(), error);
    if (error)
      throw UsageError(fmt::format("cannot write to {}: {}; name another folder with --out",
                                   in_quotes(folder.string()), error.message()));
    replace_file(folder / name, contents);
  }
}

}  // namespace

int report_command(const Options& options) {
  if (options.files.empty() || options.files.size() > most_runs)
    throw UsageError(fmt::format("report takes a results.json, or up to {} of them", most_runs));
  const Speaking speaking(parse_language(options.lang));
  const std::set<std::string> formats = formats_from(options);
  std::vector<Results> runs;
  runs.reserve(options.files.size());
  for (const std::string& file : options.files) runs.push_back(load_results(file));
  keep_named_workloads(options, runs);
  const fs::path first = options.files.front();
  const fs::path beside = fs::is_directory(first) ? first : first.parent_path();
  const fs::path folder = !options.out.empty() ? fs::path(options.out) : beside.empty() ? "." : beside;

  const Files files = files_of(compose_report(runs, options.title), runs, formats);
  write_files(folder, files);
  std::vector<fs::path> figures;
  std::vector<std::string> written;
  for (const auto& file : files) {
    if (file.first.ends_with(".svg")) figures.push_back(folder / file.first);
    const std::string top = file.first.substr(0, file.first.find('/'));
    if (written.empty() || written.back() != top) written.push_back(top);
  }
  std::vector<std::string> converted;
  std::copy_if(formats.begin(), formats.end(), std::back_inserter(converted),
               [](const std::string& name) { return name == "pdf" || name == "png"; });
  if (!convert_figures(figures, converted)) {
    tell(
        "Warning: rsvg-convert was not found, so there are no PDF or PNG figures, and report.tex has boxes "
        "in their place. Install librsvg2-bin with apt, or librsvg from conda-forge.");
  }
  tell(fmt::format("Wrote {} in {}", join(written), folder.string()));
  return 0;
}

}  // namespace breakeven
