#include "common/files/timings.hpp"
#include "harness/cli/commands.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {

int analyze_command(const Options& options) {
  if (options.files.size() != 1) throw UsageError("analyze takes one file of timings");
  Timings timings = read_timings(options.files.front(), options.unit, read_options(options).decimal);
  tell("Read " + timings.description);
  Results results = blank_results(options);
  results.imported = true;
  results.inputs = {timings.description};
  results.measurements = std::move(timings.rows);
  if (std::any_of(results.measurements.begin(), results.measurements.end(),
                  [](const Measurement& row) { return row.samples_s.size() == 1; }))
    add_warning(results,
                "With one sample per size there can be no statistical interval. Time each size five times or "
                "more, and give each time a row.");
  return present(results, options, every_verdict_text);
}

}  // namespace breakeven
