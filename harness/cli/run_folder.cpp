#include "harness/cli/run_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <breakeven/errors.hpp>

#include <array>
#include <cstring>
#include <ctime>

#include "common/files/file.hpp"
#include "common/results_file.hpp"
#include "common/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/report/chapters/chapters.hpp"
#include "harness/report/forms/forms.hpp"

namespace breakeven {
namespace fs = std::filesystem;

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

RunFolder::RunFolder(const std::string& out, Language language)
    : folder_(out.empty() ? "runs/" + utc_now("%Y%m%d-%H%M%S") : out), language_(language) {
  std::error_code error;
  const fs::path first = folder_;
  for (int attempt = 2; !fs::create_directories(folder_, error) && !error && out.empty(); ++attempt)
    folder_ = fmt::format("{}-{}", first.string(), attempt);
  if (!error && access(folder_.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error)
    throw UsageError(fmt::format("cannot write to {}: {}; name another folder with --out",
                                 in_quotes(folder_.string()), error.message()));
}

void RunFolder::keep_earlier_run() const {
  if (!fs::exists(results_path()) && !fs::exists(report_path())) return;
  fs::path shelf;
  for (int number = 1; shelf.empty() || fs::exists(shelf); ++number)
    shelf = folder_ / fmt::format("earlier-{}", number);
  fs::create_directory(shelf);
  for (const fs::path& file : {results_path(), report_path()}) {
    if (fs::exists(file)) fs::rename(file, shelf / file.filename());
  }
  tell("The earlier run in this folder is now in " + shelf.string());
}

std::optional<Results> RunFolder::take_over() {
  if (!fs::exists(results_path())) return std::nullopt;
  has_saved_ = true;
  return load_results(results_path());
}

void RunFolder::save_data(const Results& results) {
  if (!std::exchange(has_saved_, true)) keep_earlier_run();
  replace_file(results_path(), results_text(results));
}

void RunFolder::save(const Results& results) {
  save_data(results);
  const Speaking speaking(language_);
  replace_file(report_path(), html_text(compose_report({results})));
}

void RunFolder::announce() const {
  tell(fmt::format("Report: {}  Data: {}", report_path().string(), results_path().string()));
}

}  // namespace breakeven
