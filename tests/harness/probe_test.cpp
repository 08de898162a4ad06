// What is derived from the probe's curves, for a machine whose answers are known.
#include <gmock/gmock.h>

#include "harness/analysis/analysis.hpp"
#include "tests/support/synthetic.hpp"

namespace breakeven::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Curve linear(double latency_s, double rate) {
  return curve_of(4, 0x1p30, [=](double bytes) { return latency_s + bytes / rate; });
}

Results known_machine() {
  Results results;
  results.machine.gpu = DeviceInfo{.link_generation = 3, .link_width = 16};
  auto& curves = results.probe.curves;
  curves["pinned_upload_by_bytes"] = curves["pinned_download_by_bytes"] = linear(10e-6, 10e9);
  curves["pageable_upload_by_bytes"] = curves["pageable_download_by_bytes"] = linear(10e-6, 5e9);
  curves["malloc_by_bytes"] = linear(1e-3, 1e18);
  curves["host_alloc_by_bytes"] = linear(0, 2e9);
  curves["host_free_by_bytes"] = linear(0, 4e9);
  curves["register_by_bytes"] = linear(0, 8e9);
  curves["period_by_kernel_s"] = curve_of(1e-6, 256e-6, [](double kernel_s) { return kernel_s + 2e-6; });
  for (const std::string mix : {"read", "copy", "update"}) {
    // 100 GB/s up to 1 MiB and 10 GB/s beyond; writing is a fifth faster.
    const double factor = mix == "update" ? 1.5 / 1.2 : 1;
    curves["cpu_" + mix + "_1_thread_by_bytes"] = curve_of(
        4096, 0x1p28, [=](double bytes) { return factor * bytes / (bytes <= 0x1p20 ? 100e9 : 10e9); });
  }
  results.probe.figures = {{"asked_bytes", 48 * 0x1p20}, {"cpu_flops_f32_1_thread", 1e12}};
  return results;
}

std::string advice_on(const Results& results, const std::string& topic) {
  for (const Advice& advice : results.probe.advice) {
    if (advice.topic == topic) return advice.text;
  }
  return "none";
}

TEST(Probe, TheBusIsFittedAndItsBlockSizesFollow) {
  Results results = known_machine();
  analyse(results);
  const Figures& figures = results.probe.figures;
  EXPECT_NEAR(figures.at("pinned_upload_latency_s"), 10e-6, 1e-12);
  EXPECT_NEAR(figures.at("pinned_upload_fitted_bytes_per_s"), 10e9, 1);
  // A share p of the peak takes p / (1 - p) times latency times rate.
  EXPECT_NEAR(figures.at("pinned_upload_50_percent_bytes"), 1e5, 1e2);
  EXPECT_NEAR(figures.at("pinned_upload_90_percent_bytes"), 9e5, 2e3);
  EXPECT_NEAR(figures.at("pinned_upload_95_percent_bytes"), 19e5, 1e4);
  EXPECT_NEAR(results.limits.at("upload_bytes_per_s"), 10e9, 1e7);
  EXPECT_THAT(advice_on(results, "bus"),
              AllOf(HasSubstr("10.0 us"), HasSubstr("63% of the 15.8 GB/s that its PCIe 3 x16"),
                    HasSubstr("878 KiB")));
}

TEST(Probe, AllocationAndPinningAtTheAskedSize) {
  Results results = known_machine();
  analyse(results);
  // Pinning saves 0.1 ns a byte, and costs 0.75 ns with cudaHostAlloc and 0.125 ns by registering.
  EXPECT_EQ(results.probe.figures.at("host_alloc_pays_after_transfers"), 8);
  EXPECT_EQ(results.probe.figures.at("register_pays_after_transfers"), 2);
  EXPECT_THAT(
      advice_on(results, "allocation"),
      HasSubstr("For 48.0 MiB, expect 11.1 ms in all: 1.00 ms for cudaMalloc and 10.1 ms for the upload"));
  EXPECT_NEAR(results.probe.figures.at("kernel_for_90_percent_busy_s"), 18e-6, 1e-9);
  EXPECT_EQ(advice_on(results, "launches"), "none");
}

TEST(Probe, SharesUseTheCeilingOfTheWorkingSetAndBeatingItIsAWarning) {
  Results results = known_machine();
  add_series(results, "cpu/simd", [](double n) { return 20 * n / 6e9; });
  analyse(results);
  EXPECT_NEAR(results.measurements.front().limit_share.value_or(0), 0.05, 1e-9);
  EXPECT_NEAR(results.measurements.back().limit_share.value_or(0), 0.5, 1e-9);
  EXPECT_EQ(results.measurements.back().limit, "memory");
  EXPECT_THAT(results.warnings, ::testing::IsEmpty());

  add_series(results, "cpu/serial", [](double n) { return 20 * n / 13e9; });
  analyse(results);
  EXPECT_THAT(results.warnings,
              ::testing::ElementsAre(HasSubstr("reached 108% of the probe's memory limit")));
}

}  // namespace
}  // namespace breakeven::testing
