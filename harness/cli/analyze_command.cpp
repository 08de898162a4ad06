#include "common/results_file.hpp"
#include "common/text.hpp"
#include "common/timings/timings.hpp"
#include "harness/cli/commands.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {
namespace {

timings::Choices choices_from(const Options& options) {
  return {.size = options.size_column,
          .cpu = options.cpu_series,
          .gpu = options.gpu_series,
          .time = options.time_column,
          .series_columns = options.series_column,
          .by = join(options.by, ","),
          .ignore = join(options.ignore, ","),
          .calls = options.calls_column,
          .where = options.where,
          .log2_sizes = options.log2_sizes,
          .unit = options.unit,
          .decimal = read_options(options).decimal,
          .encoding = options.encoding};
}

// The command as it was typed, with the answer's options in place of earlier values that they would clash
// with.
std::string command_with(const Options& options, const timings::Answer& answer) {
  const auto is_replaced = [&](const std::string& name) {
    return name.starts_with("--") && name != "--by" && name != "--ignore" && name != "--where" &&
           std::ranges::count(answer.options, name) > 0;
  };
  // After "--", all words are files.
  const auto files = std::ranges::find(options.typed, "--");
  std::vector<std::string> words;
  for (auto word = options.typed.begin(); word < files; ++word) {
    if (!is_replaced(word->substr(0, word->find('=')))) words.push_back(*word);
    if (is_replaced(*word) && word + 1 < files) ++word;
  }
  words.insert(words.end(), answer.options.begin(), answer.options.end());
  words.insert(words.end(), files, options.typed.end());
  for (std::string& word : words) word = shell_word(word);
  return join(words, " ");
}

Machine named_machine(const Options& options) {
  Machine machine = options.machine.empty() ? Machine() : load_results(options.machine).machine;
  // That tells of breakeven's own build, and not of the user's program.
  machine.build.clear();
  machine.no_gpu_reason.clear();
  if (!options.cpu_name.empty()) machine.cpu = {.name = options.cpu_name};
  if (!options.gpu_name.empty()) machine.gpu = {.name = options.gpu_name};
  return machine;
}

}  // namespace

int analyze_command(const Options& options) try {
  if (options.files.empty()) throw UsageError("analyze takes a file of timings, or several");
  Results results =
      timings::read_timings({options.files.begin(), options.files.end()}, choices_from(options));
  const Results blank = blank_results(options);
  results.version = blank.version;
  results.date = blank.date;
  results.command = blank.command;
  results.machine = named_machine(options);
  return present(std::move(results), options, imported_text);
} catch (const timings::Question& question) {
  tell("breakeven: " + std::string(question.what()));
  for (const timings::Answer& answer : question.answers) {
    tell(answer.condition + ":");
    tell("  " + command_with(options, answer));
  }
  return 2;
}

}  // namespace breakeven
