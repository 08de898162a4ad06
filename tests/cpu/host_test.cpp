#include "cpu/host.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "common/modules.hpp"
#include "cpu/isa.hpp"
#include "cpu/thread_pool.hpp"

namespace breakeven::cpu {
namespace {

TEST(Host, ThreadsFollowTheQuota) {
  EXPECT_EQ(threads_within_quota(64, "400000 100000"), 4);
  EXPECT_EQ(threads_within_quota(64, "50000 100000"), 1);
  EXPECT_EQ(threads_within_quota(2, "400000 100000"), 2);
  EXPECT_EQ(threads_within_quota(64, "max 100000"), 64);
  EXPECT_EQ(threads_within_quota(64, ""), 64);
}

TEST(Isa, TheBestLevelIsTheDefaultAndAnAbsentOneIsRefused) {
  EXPECT_EQ(choose_isa(""), supported_isas().back());
  EXPECT_THROW(choose_isa(supported_isas().front() == "neon" ? "avx2" : "neon"), Unavailable);
  EXPECT_THROW(choose_isa("avx3"), UsageError);
}

TEST(ThreadPool, RunsEachTaskOnceAndNeverSharesALane) {
  ThreadPool pool(4);
  for (const auto schedule : {Workers::Schedule::fixed, Workers::Schedule::balanced}) {
    std::vector<int> runs(1000);
    std::array<std::atomic<int>, 4> in_lane{};
    pool.team(4).run(1000, schedule, [&](Index task, int lane) {
      EXPECT_EQ(++in_lane.at(lane), 1);
      ++runs[task];
      --in_lane.at(lane);
    });
    EXPECT_EQ(runs, std::vector<int>(1000, 1));
  }
}

}  // namespace
}  // namespace breakeven::cpu
