// The tables and sentences that the terminal and the HTML report share.
#pragma once

#include "harness/analysis/rows.hpp"
#include "harness/report/table.hpp"

namespace breakeven {

/// What marks a figure that was recorded on another machine, and the note that explains it.
inline constexpr std::string_view recorded_mark = "*";
std::string recorded_note(const Results& results);

/// A row per size: best CPU, kernel-only, end to end, and the speed-ups. With more than `most_rows` sizes, an
/// even choice of them that includes the first and the last.
Table size_table(const Results& results, const Rows& rows, std::size_t most_rows);

/// A row per series at the largest size: time, phases and share of the limit. `in_full` adds set-up, first
/// call, error and sample count.
Table series_table(const Results& results, const Rows& rows, bool in_full);

/// A row per subject, a column per scenario.
Table verdict_table(const Results& results);

/// The sentence on which a subject ends: its verdict from ordinary memory, or else the next one that it has.
std::string conclusion(const Results& results, const Subject& subject);

/// A line per series and reason that has rows without a time. `with_skipped` false leaves only wrong and
/// failed ones.
std::vector<std::string> missing_rows(const Results& results, const Rows& rows, bool with_skipped);

std::string cpu_text(const HostInfo& host);
std::string gpu_text(const DeviceInfo& device);

}  // namespace breakeven
