// Each returns the exit status, or throws: UsageError for 2, Unavailable for 3.
#pragma once

#include "common/language.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/job_options.hpp"
#include "harness/cli/request.hpp"

namespace breakeven {

int run_command(const Options& options);
int list_command(const Options& options);
int verify_command(const Options& options);
int compute_command(const Options& options);
int probe_command(const Options& options);
int analyze_command(const Options& options);
int predict_command(const Options& options);
int diff_command(const Options& options);
int report_command(const Options& options);
int new_command(const Options& options);
int merge_command(const Options& options);
int doctor_command(const Options& options);
int manual_command(const Options& options);
int completion_command(const Options& options);

/// A rough guess, for the progress bar.
inline constexpr double probe_effort_s = 12;

/// Results with the machine described by a child, and measured too if the job's task is `probe`.
Results survey_machine(const Options& options, const Job& job, Watch watch, Progress& progress);

/// Results with nothing but the version, the date and the command.
Results blank_results(const Options& options);

/// Prints the results as `text` gives them in the language of --lang, and their warnings to standard error.
void show(Results results, Language language, std::string (*text)(const Results&, std::size_t width));

/// For verdicts without a measurement of our own: as `show` does or as JSON, and into --out if it is given.
int present(Results results, const Options& options, std::string (*text)(const Results&, std::size_t width));

/// The recorded run that ships with the program.
std::filesystem::path shipped_recording();

/// For `Results::usage`.
Figures usage_since(double start_s);

/// Warns if other programs kept this many cores busy.
void warn_of_load(Results& results, double cores_used_by_others);

}  // namespace breakeven
