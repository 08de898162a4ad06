#include "common/results_file.hpp"
#include "harness/analysis/analysis.hpp"
#include "harness/analysis/merging.hpp"
#include "harness/analysis/nodes.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/run_folder.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {

int merge_command(const Options& options) {
  if (options.files.empty()) throw UsageError("merge takes the results.json of each shard");
  const Language language = parse_language(options.lang);
  std::vector<Results> runs;
  runs.reserve(options.files.size());
  for (const std::string& file : options.files) runs.push_back(load_results(file));
  Results merged = merge_results(std::move(runs), options.files);
  analyse(merged);
  RunFolder folder(options.out, language);
  folder.save(merged);
  std::vector<Results> parts = by_hardware(merged);
  for (Results& part : parts) {
    if (&part != &parts.back()) part.warnings.clear();
    show(part, language, comparison_text);
  }
  folder.announce();
  return 0;
}

}  // namespace breakeven
