#include "common/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace breakeven {

std::string Subject::label() const {
  // Imported timings have no type.
  std::string details = dtype;
  for (const auto& [name, value] : params) {
    details += (details.empty() ? "" : ", ") + name + "=" +
               std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
  }
  return details.empty() ? workload : workload + " (" + details + ")";
}

std::string Measurement::name() const {
  return setting.empty() ? series : series + " " + setting;
}

void add_warning(Results& results, const std::string& warning) {
  const bool is_new =
      std::find(results.warnings.begin(), results.warnings.end(), warning) == results.warnings.end();
  if (is_new && !warning.empty()) results.warnings.push_back(warning);
}

void add_warnings(Results& results, const std::vector<std::string>& warnings) {
  std::set<std::string> known(results.warnings.begin(), results.warnings.end());
  for (const std::string& warning : warnings) {
    if (!warning.empty() && known.insert(warning).second) results.warnings.push_back(warning);
  }
}

double figure(const Figures& figures, const std::string& name) {
  const auto found = figures.find(name);
  return found == figures.end() ? 0 : found->second;
}

}  // namespace breakeven
