#include "cpu/host.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>
#include <set>
#include <thread>

#include "base/clock.hpp"
#include "base/file.hpp"
#include "common/modules.hpp"
#include "common/probing.hpp"
#include "cpu/cgroup.hpp"
#include "cpu/crew.hpp"
#include "cpu/executor.hpp"
#include "cpu/isa.hpp"
#include "cpu/seats.hpp"
#include "cpu/sensors.hpp"
#include "cpu/thread_pool.hpp"
#include "cpu/topology.hpp"
#include "tests/support/program.hpp"

namespace breakeven::cpu {
namespace {

class Limits : public ::testing::Test {
 protected:
  void write(const std::string& name, std::string_view contents) {
    std::filesystem::create_directories(root_.path(name).parent_path());
    root_.write(name, contents);
  }
  [[nodiscard]] Cgroups cgroups() const { return Cgroups(root_.path("")); }

  testing::Sandbox root_;
};

TEST_F(Limits, ThreadsSitOnACoreEachBeforeTheyShareOne) {
  for (int cpu = 0; cpu < 6; ++cpu) {
    write("sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology/thread_siblings_list",
          std::to_string(cpu / 2 * 2) + "-" + std::to_string(cpu / 2 * 2 + 1) + "\n");
  }
  const Cores cores = cores_of({0, 1, 2, 4, 5, 9}, root_.path(""));
  EXPECT_EQ(cores, (Cores{{0, 1}, {2}, {4, 5}, {9}}));
  EXPECT_EQ(seating_order(cores, 0), (std::vector{0, 2, 4, 9, 1, 5}));
  EXPECT_EQ(seating_order(cores, 5), (std::vector{5, 2, 0, 9, 4, 1}));
}

TEST_F(Limits, FastCoresAreFoundInEachOfThreeWaysAndSeatedFirst) {
  const std::vector<int> cpus = {0, 1, 2, 3};
  const auto give = [&](const std::string& file, const std::vector<int>& values) {
    for (const int cpu : cpus)
      write("sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/" + file,
            std::to_string(values[cpu]) + "\n");
    return fast_cpus_of(cpus, root_.path(""));
  };
  EXPECT_EQ(give("cpufreq/cpuinfo_max_freq", {5000000, 4800000, 4800000, 4800000}),
            std::vector<int>());
  EXPECT_EQ(give("cpufreq/cpuinfo_max_freq", {5000000, 3300000, 3300000, 5000000}),
            (std::vector{0, 3}));
  EXPECT_EQ(give("cpu_capacity", {400, 400, 1024, 1024}), (std::vector{2, 3}));
  write("sys/devices/cpu_atom/cpus", "1,2-3\n");
  EXPECT_EQ(fast_cpus_of(cpus, root_.path("")), std::vector{0});
  EXPECT_EQ(seating_order({{0, 1}, {2, 3}, {4}, {5}}, 2, {0, 1, 2, 3}),
            (std::vector{2, 0, 3, 1, 4, 5}));
}

TEST_F(Limits, TwoMemoriesCountOnlyIfBothAreUsed) {
  write("sys/devices/system/node/node0/cpulist", "0-3,8-11\n");
  write("sys/devices/system/node/node1/cpulist", "4-7,12-15\n");
  EXPECT_FALSE(spans_memories({0, 9}, root_.path("")));
  EXPECT_TRUE(spans_memories({0, 12}, root_.path("")));
}

// Four threads that take their tasks in turn, and note how many pages each is the first to touch.
class NotingTeam final : public Workers {
 public:
  explicit NotingTeam(Cores cores) : cores_(cores) {}
  [[nodiscard]] Cores cores() const override { return cores_; }
  [[nodiscard]] int count() const override { return 4; }
  void run(Index tasks, Schedule /*schedule*/, const Task& task) override {
    for (Index number = 0; number < tasks; ++number) {
      const Index before = page_faults();
      task(number, static_cast<int>(number % 4));
      touched.at(number % 4) += page_faults() - before;
    }
  }

  std::array<Index, 4> touched{};

 private:
  static Index page_faults() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt;
  }

  Cores cores_;
};

TEST(Teams, OnUnequalCoresCutFinerAndOnTwoSocketsKeepToTheirOwnShare) {
  const auto tasks_on = [](Workers::Cores cores, Index items) {
    NotingTeam team(cores);
    Workspace workspace(bandwidth_problem(items), {}, team);
    return Executor(workspace, nullptr, team, {0, items}, {}).task_count();
  };
  EXPECT_EQ(tasks_on(Workers::Cores::alike, 1 << 16), 4);
  EXPECT_EQ(tasks_on(Workers::Cores::unequal, 1 << 16), 16);
  EXPECT_GT(tasks_on(Workers::Cores::alike, 1 << 23), 4);
  EXPECT_EQ(tasks_on(Workers::Cores::apart, 1 << 23), 4);
}

// Blocks of this size come fresh from the system, and one thread alone would fill the output.
TEST(Teams, OnTwoSocketsEachTouchTheirShareFirst) {
  NotingTeam team(Workers::Cores::apart);
  const Workspace workspace(bandwidth_problem(10 << 20), {}, team);
  EXPECT_GT(std::ranges::min(team.touched), std::ranges::max(team.touched) / 2);
}

TEST(Seats, BindWorkersAndALibrarysThreadsButNotTheLeader) {
  const std::vector<int> all = allowed_cores();
  if (all.size() < 2) GTEST_SKIP() << "there is one CPU";
  // In a process of its own, since every other thread is bound.
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto seat = [&] {
    Seats seats;
    seats.take(0);
    std::vector<int> of_worker;
    std::jthread([&] {
      seats.take(1);
      of_worker = allowed_cores();
      seats.take(static_cast<int>(all.size()));
      EXPECT_EQ(allowed_cores(), all);
    }).join();
    EXPECT_EQ(of_worker.size(), 1);
    std::atomic<bool> seated = false;
    std::jthread library([&] {
      seated.wait(false);
      EXPECT_EQ(allowed_cores().size(), 1);
    });
    seats.seat_others();
    seated = true;
    seated.notify_one();
    library.join();
    EXPECT_EQ(allowed_cores(), all);
    std::exit(HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(seat(), ::testing::ExitedWithCode(0), "");
}

TEST_F(Limits, ThreadsFollowTheTightestQuota) {
  EXPECT_EQ(cgroups().threads_within(64), 64);
  write("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/old\n0::/job/step\n");
  write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroups().threads_within(64), 64);
  write("sys/fs/cgroup/job/cpu.max", "400000 100000\n");
  EXPECT_EQ(cgroups().threads_within(64), 4);
  EXPECT_EQ(cgroups().threads_within(2), 2);
  write("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "300000\n");
  write("sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroups().threads_within(64), 3);
  write("sys/fs/cgroup/cpu.max", "50000 100000\n");
  EXPECT_EQ(cgroups().threads_within(64), 1);
}

TEST_F(Limits, MemoryFollowsWhatTheCgroupLeaves) {
  write("proc/self/cgroup", "5:memory:/old\n0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_EQ(cgroups().memory_within(9000), 9000);
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nshmem 500\nanon_thp 700\n");
  EXPECT_EQ(cgroups().memory_within(9000), 3500);
  write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "2000\n");
  write("sys/fs/cgroup/memory/old/memory.stat", "rss 1\ntotal_rss 100\n");
  EXPECT_EQ(cgroups().memory_within(9000), 1900);
}

TEST_F(Limits, EnergyIsThatOfThePackagesAcrossAWrap) {
  EXPECT_EQ(EnergyMeter(root_.path("none")).energy_j(), std::nullopt);
  const std::pair<std::string, const char*> zones[] = {{"intel-rapl:0", "package-0"},
                                                       {"intel-rapl:1", "package-1"},
                                                       {"intel-rapl:0:0", "core"},
                                                       {"intel-rapl-mmio:0", "package-0"}};
  for (const auto& [zone, name] : zones) {
    write(zone + "/name", name);
    write(zone + "/max_energy_range_uj", "10000000");
    write(zone + "/energy_uj", "9000000");
  }
  EnergyMeter meter(root_.path(""));
  for (const auto& zone : zones) write(zone.first + "/energy_uj", "500000");
  EXPECT_NEAR(meter.energy_j().value_or(0), 3, 1e-9);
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

// Helpers leave after a moment, so the pauses make calls meet them as they go.
TEST(ThreadPool, GivesEachLongTaskAThreadAfterAnyPause) {
  ThreadPool pool(8);
  for (int pause_us = 0; pause_us < 400; pause_us += 8) {
    std::this_thread::sleep_for(std::chrono::microseconds(pause_us));
    std::atomic<int> begun = 0;
    std::atomic<int> met_the_others = 0;
    const double give_up_s = now_s() + 20;
    pool.team(pause_us % 16 == 0 ? 3 : 8)
        .run(3, Workers::Schedule::fixed, [&](Index /*task*/, int /*lane*/) {
          for (++begun; begun < 3 && now_s() < give_up_s;) std::this_thread::yield();
          met_the_others += begun == 3 ? 1 : 0;
        });
    ASSERT_EQ(met_the_others, 3) << pause_us;
  }
}

TEST(ThreadPool, HandsATasksExceptionToTheCallerAndGoesOn) {
  ThreadPool pool(3);
  const auto fail = [](Index task, int /*lane*/) {
    if (task > 0) throw std::domain_error("no");
  };
  EXPECT_THROW(pool.team(3).run(3, Workers::Schedule::fixed, fail), std::domain_error);
  std::atomic<Index> sum = 0;
  pool.team(3).run(5, Workers::Schedule::fixed, [&](Index task, int /*lane*/) { sum += task; });
  EXPECT_EQ(sum, 10);
}

TEST(Crew, FinishesWithoutHelpersAndAsksForEachOnce) {
  Crew crew(4);
  std::vector<int> runs(4);
  int asked = 0;
  for (int call = 0; call < 3; ++call)
    crew.lead([&](int share, int lane) { runs[share] += 1 + lane; }, [&] { ++asked; });
  EXPECT_EQ(runs, std::vector<int>(4, 3));
  EXPECT_EQ(asked, 3);
}

TEST(OpenMp, UsesItsThreadsAndLeavesNoneRunning) {
  cpu::ThreadPool pool(3);
  std::array<int, 3> threads{};
  pool.openmp_team(3)->run(3, Workers::Schedule::fixed,
                           [&](Index task, int) { threads.at(task) = gettid(); });
  EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 3);

  pool.settle();
  for (const int thread : {threads[1], threads[2]})
    EXPECT_EQ(read_system_file("/proc/self/task/" + std::to_string(thread) + "/stat").find(") R "),
              std::string::npos);
}

TEST(OpenMp, HandsAKernelsExceptionToTheCaller) {
  const auto fail = [](Index, int) { throw std::domain_error("no"); };
  EXPECT_THROW(cpu::ThreadPool(2).openmp_team(2)->run(4, Workers::Schedule::balanced, fail),
               std::domain_error);
}

}  // namespace
}  // namespace breakeven::cpu
