#include "common/timings/plausibility.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/quantities.hpp"
#include "common/text.hpp"

namespace breakeven::timings {
namespace {

/// The memory of the fastest cards moves this much, and an item has four bytes or more as a rule.
constexpr double most_bytes_per_s = 8e12;
constexpr double least_item_bytes = 4;
/// A time is flat if it grows less than threefold while the work grows a thousandfold.
constexpr double flat_growth = 3;
constexpr double wide_growth = 1000;

/// One series' timed rows, by ascending size.
using Line = std::vector<Measurement*>;

double bytes_at(const Tracks& tracks, Index size) {
  const std::string& unit = tracks.size_unit;
  if (const auto square = tracks.items.find(size); square != tracks.items.end())
    return least_item_bytes * square->second;
  if (unit.empty()) return least_item_bytes * static_cast<double>(size);
  const bool has_prefix = lower_case(unit).front() != 'b';
  return static_cast<double>(size) *
         (has_prefix ? static_cast<double>(parse_bytes("the size", "1" + unit.substr(0, 1))) : 1);
}

// The last row with a thousandth of the work or less, if the time has hardly grown since.
template <class Work>
const Measurement* flat_since(const Line& line, const Work& work_at) {
  const Measurement& last = *line.back();
  const auto early = std::find_if(line.rbegin(), line.rend(), [&](const Measurement* row) {
    return work_at(row->size) > 0 && wide_growth * work_at(row->size) <= work_at(last.size);
  });
  const bool is_flat =
      early != line.rend() && last.median_s.value_or(0) < flat_growth * (*early)->median_s.value_or(0);
  return is_flat ? *early : nullptr;
}

void refuse_if_not_waited_for(const Tracks& tracks, const Line& line) {
  const Measurement& last = *line.back();
  const double last_s = last.median_s.value_or(1);
  const Measurement* early = flat_since(line, [&](Index size) { return bytes_at(tracks, size); });
  if (early == nullptr || bytes_at(tracks, last.size) / last_s <= most_bytes_per_s) return;
  const std::string reason = fmt::format(
      "its time stays near {} from size {} to {}, which is faster than any card's memory, so the timer did "
      "not wait "
      "for the GPU; call cudaDeviceSynchronize before stopping it",
      seconds_text(last_s), count_text(early->size), count_text(last.size));
  for (Measurement* row : line) {
    row->status = Status::failed;
    row->reason = reason;
    row->samples_s.clear();
    row->median_s.reset();
  }
}

// Where a size is a matrix's side, the work shows only in the CPU's time. An interpreter can be that slow.
bool may_not_have_waited(const Line& line, const std::map<Index, double>& cpu_s) {
  constexpr double unlikely_speed_up = 1e5;
  const auto work_at = [&](Index size) { return cpu_s.contains(size) ? cpu_s.at(size) : 0; };
  return flat_since(line, work_at) != nullptr &&
         work_at(line.back()->size) > unlikely_speed_up * line.back()->median_s.value_or(0);
}

// Each step of one doubles the time.
bool may_be_exponents(const std::map<Index, double>& cpu_s) {
  constexpr Index largest_exponent = 40;
  if (cpu_s.size() < 3 || cpu_s.rbegin()->first > largest_exponent || cpu_s.begin()->first < 4) return false;
  const auto steps = static_cast<double>(cpu_s.rbegin()->first - cpu_s.begin()->first);
  return std::log2(cpu_s.rbegin()->second / cpu_s.begin()->second) > 0.7 * steps;
}

}  // namespace

void check_plausibility(const Tracks& tracks, Results& results) {
  std::map<std::pair<Subject, std::string>, Line> gpu_lines;
  std::map<Subject, std::map<Index, double>> best_cpu_s;
  bool has_single = false;
  bool has_copies = false;
  for (Measurement& row : results.measurements) {
    if (!row.is_timed()) continue;
    has_single = has_single || row.samples_s.size() == 1;
    if (is_gpu_series(row.series)) {
      gpu_lines[{row, row.name()}].push_back(&row);
      has_copies = has_copies || row.imported_as != ImportedAs::without_copies;
    } else {
      double& best_s = best_cpu_s[row].try_emplace(row.size, HUGE_VAL).first->second;
      best_s = std::min(best_s, row.median_s.value_or(best_s));
    }
  }
  bool may_lack_wait = false;
  for (const auto& [key, line] : results.work_unit.empty() ? gpu_lines : decltype(gpu_lines)()) {
    refuse_if_not_waited_for(tracks, line);
    may_lack_wait =
        may_lack_wait || (line.back()->is_timed() && may_not_have_waited(line, best_cpu_s[key.first]));
  }
  const bool has_exponents =
      std::ranges::any_of(best_cpu_s, [](const auto& entry) { return may_be_exponents(entry.second); });
  add_warnings(
      results,
      {may_lack_wait ? "A GPU's time stays flat while the CPU's grows a thousandfold. Make sure that its "
                       "timer waits for the GPU."
                     : "",
       has_copies || gpu_lines.empty() ? ""
                                       : "The GPU's times leave out its copies, so these verdicts hold only "
                                         "for data that is on the device already.",
       has_exponents
           ? "The sizes look like powers of two given by their exponents. If they are, add --log2-sizes."
           : "",
       has_single ? "With one sample per size there can be no statistical interval. Time each size five "
                    "times or more, and give each time a row."
                  : ""});
}

}  // namespace breakeven::timings
