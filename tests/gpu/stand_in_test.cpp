// What only a scripted device can show about the transfer modes.
#include <gmock/gmock.h>

#include "common/quantities.hpp"
#include "harness/measure/phases.hpp"
#include "tests/support/test_rig.hpp"

namespace breakeven::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;

StandInDevice::Counts counts_of_one_call(StandInRig& rig, TestCase& test, const std::string& name,
                                         const Tuning& tuning = TestCase::usual_tuning) {
  const auto series = test.contender(name).make(test.bench, tuning);
  rig.device->counts = {};
  series->call();
  return rig.device->counts;
}

TEST(StandIn, CopiesMoveExactlyTheDeclaredBytes) {
  StandInRig rig;
  TestCase test(*rig.rig, "distance", 10007);
  for (const char* name :
       {"gpu/pageable", "gpu/pinned", "gpu/streams", "gpu/streams-pageable", "gpu/registered"}) {
    const auto counts = counts_of_one_call(rig, test, name);
    EXPECT_EQ(counts.uploaded_bytes, 10007 * 16) << name;
    EXPECT_EQ(counts.downloaded_bytes, 10007 * 4) << name;
    EXPECT_THAT(counts.mapped_launches, IsEmpty()) << name;
  }
  for (const char* name : {"gpu/resident", "gpu/zero-copy"}) {
    const auto counts = counts_of_one_call(rig, test, name);
    EXPECT_EQ(counts.uploaded_bytes + counts.downloaded_bytes, 0) << name;
  }
}

TEST(StandIn, RereadDataIsNeverReadOverTheBusWhenStagedOrShared) {
  StandInRig rig;
  for (const auto& [workload, output] : {std::pair{"pairwise", "d"}, {"stencil", "y"}}) {
    TestCase test(*rig.rig, workload, 300);
    Tuning tuning = TestCase::usual_tuning;
    tuning.chunk_items = 64;
    for (const char* name : {"gpu/staged", "hybrid"}) {
      EXPECT_THAT(counts_of_one_call(rig, test, name, tuning).mapped_launches, ElementsAre(Key(output)))
          << workload << " " << name;
    }
  }
}

TEST(StandIn, StagingWaitsForAWholeInputOnlyIfItIsLarge) {
  StandInRig rig;
  const Tuning tuning{
      .threads = 3, .streams = 4, .chunk_items = 16, .mapped = Mapped::none, .together = true};
  for (const Index queries : {Index{100}, Index{20000}}) {
    TestCase test(*rig.rig, "knn", 16, {{"queries", static_cast<double>(queries)}});
    const auto counts = counts_of_one_call(rig, test, "gpu/staged", tuning);
    EXPECT_EQ(counts.uploaded_bytes, (queries + 16) * 128 * 4);
    EXPECT_EQ(counts.waits > 1, queries == 20000) << counts.waits;
    EXPECT_EQ(test.check("gpu/staged", tuning).status, Status::ok);
  }
}

TEST(StandIn, AnInputThatStaysOnTheDeviceIsUploadedOutsideTheCall) {
  StandInRig rig;
  TestCase test(*rig.rig, "extremes", 10000);
  EXPECT_EQ(counts_of_one_call(rig, test, "gpu/streams").uploaded_bytes, 10000 * 4);
  EXPECT_EQ(test.check("gpu/streams").upload_bytes, 10000 * 4);
}

TEST(StandIn, TheCapOnDeviceMemoryHoldsAcrossSeries) {
  StandInRig rig({}, 3 * mebi);
  TestCase test(*rig.rig, "distance", 100000);
  for (const char* name :
       {"gpu/resident", "gpu/pageable", "gpu/streams", "gpu/resident", "gpu/staged", "gpu/pinned"})
    EXPECT_EQ(test.check(name).status, Status::ok) << name;
  EXPECT_GE(rig.device->counts.peak_device_bytes, 2000000);
  EXPECT_LE(rig.device->counts.peak_device_bytes, 3 * mebi);
}

TEST(StandIn, WorkThatCannotBeCutAndDoesNotFitIsSkippedWithBothFigures) {
  StandInRig rig({}, mebi);
  TestCase test(*rig.rig, "reverse", mebi / 4);
  const Measurement row = test.check("gpu/pageable");
  EXPECT_EQ(row.status, Status::skipped);
  EXPECT_EQ(row.reason, "needs 2.00 MiB of device memory, and there are 1.00 MiB");
}

TEST(StandIn, RefusedPinningSkipsOnlyTheSeriesThatNeedIt) {
  StandInRig rig({.pinnable_bytes = mebi});
  TestCase test(*rig.rig, "axpy", mebi);
  for (const char* name : {"gpu/pinned", "gpu/streams", "gpu/zero-copy", "gpu/registered", "hybrid"})
    EXPECT_EQ(test.check(name).status, Status::skipped) << name;
  for (const char* name : {"gpu/pageable", "gpu/staged", "gpu/kernel"})
    EXPECT_EQ(test.check(name).status, Status::ok) << name;
}

TEST(StandIn, AFailedLaunchFailsItsRowAndLeavesNothingBehind) {
  StandInRig rig;
  for (const char* workload : {"axpy", "prefix"}) {
    TestCase test(*rig.rig, workload, 50000);
    for (const char* name : {"gpu/streams", "gpu/registered", "gpu/staged", "hybrid"}) {
      rig.device->script.failing_launch = rig.device->counts.launches + 3;
      const Measurement failed = test.check(name);
      EXPECT_EQ(failed.status, Status::failed) << name;
      EXPECT_THAT(failed.reason, HasSubstr("as scripted"));
      const Measurement again = test.check(name);
      EXPECT_EQ(again.status, Status::ok) << name << ": " << again.reason;
    }
  }
  EXPECT_EQ(rig.device->free_bytes(), rig.device->script.memory_bytes);
}

TEST(StandIn, RegisteredMemoryIsReleasedWithinTheCall) {
  StandInRig rig;
  TestCase test(*rig.rig, "distance", 10000);
  const auto series = test.contender("gpu/registered").make(test.bench, TestCase::usual_tuning);
  const std::size_t before = rig.device->live_blocks();
  series->call();
  EXPECT_EQ(rig.device->live_blocks(), before);
}

TEST(StandIn, KernelTimeIsTheDevicesAlone) {
  StandInRig rig({.item_s = 1e-9});
  TestCase test(*rig.rig, "sum", 9000);
  EXPECT_NEAR(test.contender("gpu/kernel").make(test.bench, {})->time_s(5), 10e-6, 1e-12);
}

TEST(StandIn, StreamsOverlapOnlyFromPinnedMemory) {
  StandInRig rig({.bus_bytes_per_s = 1e9, .item_s = 4e-9});
  TestCase test(*rig.rig, "distance", 65536);
  const auto phases = [&](const char* name) {
    return phases_of(test.contender(name).make(test.bench, TestCase::usual_tuning)->trace());
  };
  const Phases plain = phases("gpu/pinned");
  EXPECT_NEAR(plain.upload_s, 2e-6 + 65536 * 16e-9, 1e-12);
  EXPECT_NEAR(plain.kernel_s, 1e-6 + 65536 * 4e-9, 1e-12);
  EXPECT_NEAR(plain.download_s, 1e-6 + 65536 * 4e-9, 1e-12);
  EXPECT_EQ(plain.overlap, 0);
  // All but the last of 16 kernels and downloads hide behind uploads.
  EXPECT_NEAR(phases("gpu/streams").overlap, 15.0 / 16, 1e-6);
  EXPECT_EQ(phases("gpu/streams-pageable").overlap, 0);
}

}  // namespace
}  // namespace breakeven::testing
