#include "common/files/checksum.hpp"
#include "common/files/output_folder.hpp"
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
  const std::set<std::string> wanted(names.begin(), names.end());
  std::set<std::string> known;
  for (Results& results : runs) {
    std::set<std::string> left_out;
    for (const Measurement& row : results.measurements) {
      known.insert(row.workload);
      if (!wanted.contains(row.workload)) left_out.insert(row.workload);
    }
    // A warning about one subject begins with its label.
    std::erase_if(results.warnings,
                  [&](const std::string& text) { return left_out.contains(text.substr(0, text.find(' '))); });
    std::erase_if(results.measurements,
                  [&](const Measurement& row) { return !wanted.contains(row.workload); });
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

// Version 0.1.0 kept no list of its files, so nothing tells which of them were edited.
bool holds_unlisted_report(const OutputFolder& folder) {
  return !folder.has_list() &&
         read_system_file(folder.path() / "report.html").find(html_signature) != std::string::npos;
}

// Whatever an earlier report of other contents left would show other numbers than this one's text.
void write_files(OutputFolder& folder, const Files& files, const std::string& edition) {
  std::vector<std::string> names;
  for (const auto& file : files) names.push_back(file.first);
  if (const fs::path shelf = holds_unlisted_report(folder) ? folder.shelve(names) : ""; !shelf.empty())
    tell("The report that was in this folder is now in " + shelf.string());
  folder.require_own(names, "name another folder with --out");
  // report.html needs no other file, and a run writes it too.
  for (const auto& [name, contents] : files)
    folder.write(name, contents, name == "report.html" ? OutputFolder::no_edition : edition);
  if (const std::vector<std::string> edited = folder.remove_other_editions(edition); !edited.empty())
    tell("Warning: these belong to an earlier report, and stay since they were edited: " + join(edited));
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
  OutputFolder folder(!options.out.empty() ? fs::path(options.out) : beside.empty() ? "." : beside);

  const Document document = compose_report(runs, options.title);
  Files files = files_of(document, runs, formats);
  std::vector<std::string> converted;
  std::copy_if(formats.begin(), formats.end(), std::back_inserter(converted),
               [](const std::string& name) { return name == "pdf" || name == "png"; });
  if (!convert_figures(files, converted)) {
    tell(
        "Warning: rsvg-convert was not found, so there are no PDF or PNG figures, and report.tex has boxes "
        "in their place. Install librsvg2-bin with apt, or librsvg from conda-forge.");
  }
  write_files(folder, files,
              checksum_of(formats.contains("html") ? files.at("report.html") : html_text(document)));
  std::vector<std::string> written;
  for (const auto& file : files) {
    const std::string top = file.first.substr(0, file.first.find('/'));
    if (written.empty() || written.back() != top) written.push_back(top);
  }
  tell(fmt::format("Wrote {} in {}", join(written), folder.path().string()));
  return 0;
}

}  // namespace breakeven
