// What the tests of workloads and transfer modes run on.
#pragma once

#include <gtest/gtest.h>

#include "harness/measure/check_cases.hpp"
#include "tests/support/printing.hpp"
#include "tests/support/stand_in_device.hpp"

namespace breakeven::testing {

/// Set by the program's `main`: a real GPU, or the CPU and the stand-in.
extern bool on_real_gpu;

std::filesystem::path plugin_folder();

/// The built-in workloads and the tests' own.
const Catalogue& catalogue();

/// Every instruction set that can run here.
Selection all_isas(const std::vector<std::string>& series = {});

/// Skips, visibly, where a real GPU is wanted and there is none.
class DeviceTest : public ::testing::Test {
 protected:
  void SetUp() override;
  static Processors& processors();
  /// The GPU's series and `hybrid`; without a real GPU, the CPU's too.
  static std::vector<Implementation> implementations(const std::string& workload, Type dtype);
};

/// Processors of their own around a stand-in, whose script and counts stay within reach.
struct StandInProcessors {
  explicit StandInProcessors(StandInDevice::Script script = {}, Index cap_bytes = 0);
  StandInDevice* device = nullptr;
  std::unique_ptr<Processors> processors;
};

/// One workload at one size with its default parameters, unless `params` names others.
struct TestCase {
  TestCase(Processors& processors, const std::string& workload, Index size,
           const Params& params = {}, const Source& source = {},
           const std::vector<Shape>& shapes = {}, Type dtype = Type::f32);

  [[nodiscard]] Implementation implementation(const std::string& series);
  /// Two checked calls.
  Measurement check(const Implementation& implementation, const Tuning& tuning = usual_tuning);
  Measurement check(const std::string& series, const Tuning& tuning = usual_tuning) {
    return check(implementation(series), tuning);
  }

  static constexpr Tuning usual_tuning{.threads = 3,
                                       .streams = 3,
                                       .chunk_items = 4096,
                                       .gpu_share = 0.5,
                                       .mapped = Mapped::read_once};

  const Entry& entry;
  Subject subject;
  Request request;
  LoadedProblem loaded;
};

template <class T>
std::span<const std::byte> bytes_in(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

/// Whether a workload of one step, without a library, has this series.
inline bool is_of_plain_workloads(const SeriesInfo& series) {
  return series.id != SeriesId::cpu_library && series.id != SeriesId::cpu_own &&
         series.id != SeriesId::gpu_round_trips;
}

/// One field of each item.
template <class Item, class Value, class Owner>
std::vector<Value> column(const std::vector<Item>& items, Value Owner::*field) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(item.*field);
  return values;
}

/// Where MKL is installed, its fft declines some lengths. tests/python/test_mkl.py checks which.
inline bool mkl_declined(const Measurement& row) {
  return row.status == Status::skipped && english(row.reason).starts_with("in f64, MKL loses");
}

}  // namespace breakeven::testing
