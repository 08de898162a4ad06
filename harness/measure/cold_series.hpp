#pragma once

#include "cpu/eviction.hpp"
#include "harness/measure/contender.hpp"

namespace breakeven {

/// For --cache cold: another series, each of whose timed calls finds its data in no cache of either side.
class ColdSeries final : public Series {
 public:
  ColdSeries(Series& series, const SeriesInfo& info, Bench& bench)
      : series_(series), info_(info), bench_(bench) {}

  void poison() override { series_.poison(); }
  void restore() override { series_.restore(); }
  void call() override { series_.call(); }
  Pointers outputs() override { return series_.outputs(); }
  [[nodiscard]] std::vector<Index> borders() const override { return series_.borders(); }
  [[nodiscard]] Tuning tuning() const override { return series_.tuning(); }

  double time_s(int calls) override {
    double sum_s = 0;
    for (int i = 0; i < calls; ++i) {
      evict();
      sum_s += series_.time_s(1);
    }
    return sum_s / calls;
  }

  std::vector<Span> trace() override {
    evict();
    return series_.trace();
  }

 private:
  void evict() {
    if (info_.side != Side::cpu) bench_.site().context().evict();
    if (info_.data == Data::device) return;
    // Any thread beyond the series' own would still be spinning while it is timed.
    const Index threads = info_.name == "cpu/library" ? 1 : std::max<Index>(series_.tuning().threads, 1);
    cpu::evict(bench_.workspace(), series_.outputs(), bench_.rig().host().cache_bytes,
               bench_.rig().pool().team(threads));
  }

  Series& series_;
  const SeriesInfo& info_;
  Bench& bench_;
};

}  // namespace breakeven
