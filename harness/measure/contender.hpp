#pragma once

#include "common/series.hpp"
#include "common/series_names.hpp"
#include "harness/measure/rig.hpp"

namespace breakeven {

/// A series with one variant's kernel and one value of each swept option: a row at every size.
struct Contender {
  const SeriesInfo* series = nullptr;
  std::string variant;
  std::string setting;
  Kernel kernel = nullptr;
  /// Null unless the kernel calls a library.
  Library (*library)() = nullptr;
  /// For the CPU's share of `hybrid`.
  Kernel host_kernel = nullptr;
  /// What the user has set, which no search may change.
  Tuning fixed;
  /// Why it cannot run at any size.
  std::string unavailable;
  /// What its kernel does wrong, which makes it unsafe to run. See mistakes.hpp.
  std::string mistake;
  /// Why its times will not be this side's best.
  std::string warning;

  /// A row for it, with the problem's counts but no result yet.
  [[nodiscard]] Measurement row(const Subject& subject, Index size, const Problem& problem) const;
  /// Throws Unavailable if it cannot run on this bench.
  [[nodiscard]] std::unique_ptr<Series> make(Bench& bench, const Tuning& tuning) const;
};

/// Which of the user's options apply to a series.
struct Knobs {
  bool threads = false;
  bool streams = false;
  bool chunk = false;
};

Knobs knobs_of(std::string_view series);

/// In the order of `all_series`. Every variant runs in the series that have no transfers; the first runs in
/// all.
std::vector<Contender> list_contenders(const Entry& entry, Type dtype, const Selection& selection, Rig& rig);

/// Of a selection of one series: that with this variant, or else the first.
Contender contender_for(const Entry& entry, Type dtype, const Selection& selection,
                        const std::string& variant, Rig& rig);

/// What runs where nothing says what is fastest.
std::string_view usual_cpu_series(const Entry& entry);

/// `tuning`, with the threads, streams and chunk that `fixed` sets.
Tuning with_fixed(Tuning tuning, const Tuning& fixed);

}  // namespace breakeven
