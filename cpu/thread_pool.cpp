#include "cpu/thread_pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/version.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "base/clock.hpp"
#include "base/file.hpp"
#include "cpu/crew.hpp"
#include "cpu/host.hpp"
#include "cpu/openmp_team.hpp"
#include "cpu/seats.hpp"
#include "cpu/topology.hpp"

namespace breakeven::cpu {

namespace {

// oneTBB's threads spin for a while after their last task, and only the kernel knows when they have
// gone to sleep.
bool another_thread_runs() {
  const std::string own = std::to_string(gettid());
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    if (thread.path().filename() != own &&
        read_system_file(thread.path() / "stat").find(") R ") != std::string::npos)
      return true;
  }
  return false;
}

}  // namespace

struct ThreadPool::Limit : tbb::global_control {
  using tbb::global_control::global_control;
};

class ThreadPool::Team final : public Workers, public Threads {
 public:
  Team(const ThreadPool& pool, int threads)
      : pool_(pool), threads_(threads), arena_(threads), crew_(std::make_shared<Crew>(threads)) {}

  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  // A helper that had yet to come when the program ended would look like a leak. After a fork, or
  // while a user's own tasks keep oneTBB busy, none comes, so the wait has an end.
  ~Team() override {
    const double give_up_s = now_s() + 0.1;
    while (crew_.use_count() > 1 && now_s() < give_up_s) std::this_thread::yield();
  }

  [[nodiscard]] int count() const override { return threads_; }
  [[nodiscard]] Cores cores() const override {
    // Threads without seats may run on any core.
    if (pool_.fast_threads_ > 0 && (threads_ > pool_.fast_threads_ || !pool_.seats_))
      return Cores::unequal;
    return pool_.spans_memories_ && threads_ > 1 ? Cores::apart : Cores::alike;
  }
  /// Whether it has woken any thread since the last time that this was asked.
  bool take_woken() { return std::exchange(woken_, false); }

  void run(Index tasks, Schedule schedule, const Workers::Task& task) override {
    if (tasks == 1 || threads_ == 1) {
      for (Index number = 0; number < tasks; ++number) task(number, 0);
      return;
    }
    if (is_at_work_) return run_within_task(tasks, task);
    const Call call(*this);
    Seats* seats = pool_.seats_.get();
    const Index shares = std::min<Index>(tasks, threads_);
    std::atomic<Index> next = 0;
    const auto job = [&next, &task, seats, shares, tasks, schedule](int share, int lane) {
      if (seats != nullptr) seats->take(lane);
      if (schedule == Schedule::balanced) {
        for (Index number = next++; number < tasks; number = next++) task(number, lane);
      } else if (share < shares) {
        for (Index number = tasks * share / shares; number < tasks * (share + 1) / shares; ++number)
          task(number, lane);
      }
    };
    // A helper may come after the team has gone.
    crew_->lead(std::cref(job), [this] {
      arena_.enqueue([crew = crew_] { crew->help(tbb::this_task_arena::current_thread_index()); });
    });
  }

  // A library with fewer tasks than threads has each of them hand out more. The idle threads find
  // those only while they wait in oneTBB.
  void for_each(Index count, Threads::Task task, void* context) override {
    if (count == 1 || count >= threads_ || is_at_work_)
      return run(count, Schedule::fixed,
                 [&](Index number, int /*lane*/) { task(number, context); });
    const Call call(*this);
    const auto body = [&](Index number) {
      if (pool_.seats_) pool_.seats_->take(tbb::this_task_arena::current_thread_index());
      if (number < count) task(number, context);
    };
    // A thread that gets no task soon goes to sleep, and then each call pays for waking it.
    arena_.execute(
        [&] { tbb::parallel_for(Index{0}, Index{threads_}, body, tbb::static_partitioner{}); });
  }

 private:
  /// Lasts as long as the leader's call.
  class Call {
   public:
    explicit Call(Team& team) : team_(team) {
      if (team.pool_.seats_) team.pool_.seats_->arrange();
      team.woken_ = team.is_at_work_ = true;
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { team_.is_at_work_ = false; }

   private:
    Team& team_;
  };

  // Isolated, so that a thread that waits here does not become a helper a second time.
  void run_within_task(Index tasks, const Workers::Task& task) {
    const auto body = [&](Index number) {
      task(number, tbb::this_task_arena::current_thread_index());
    };
    arena_.execute(
        [&] { tbb::this_task_arena::isolate([&] { tbb::parallel_for(Index{0}, tasks, body); }); });
  }

  const ThreadPool& pool_;
  int threads_;
  tbb::task_arena arena_;
  std::shared_ptr<Crew> crew_;
  bool woken_ = false;
  bool is_at_work_ = false;
};

ThreadPool::ThreadPool(int most_threads)
    : limit_(std::make_unique<Limit>(tbb::global_control::max_allowed_parallelism, most_threads)),
      fast_threads_(std::ssize(fast_cpus_of(allowed_cores()))),
      spans_memories_(spans_memories(allowed_cores())) {}

ThreadPool::~ThreadPool() = default;

ThreadPool::Team& ThreadPool::find_team(Index threads) {
  std::unique_ptr<Team>& team = teams_[threads];
  if (!team) team = std::make_unique<Team>(*this, static_cast<int>(threads));
  return *team;
}

Workers& ThreadPool::team(Index threads) {
  return find_team(threads);
}

Threads& ThreadPool::team_to_lend(Index threads) {
  return find_team(threads);
}

std::unique_ptr<Workers> ThreadPool::openmp_team(Index threads) {
  others_woken_ = true;
  return std::make_unique<OpenMpTeam>(static_cast<int>(threads), seats_.get());
}

void ThreadPool::seat_threads() {
  if (usable_threads() == std::ssize(allowed_cores())) seats_ = std::make_unique<Seats>();
}

void ThreadPool::seat_other_threads() {
  if (seats_) seats_->seat_others();
}

void ThreadPool::settle() {
  bool woken = std::exchange(others_woken_, false);
  for (const auto& entry : teams_) woken = entry.second->take_woken() || woken;
  if (woken) wait_for_other_threads();
}

void ThreadPool::wait_for_other_threads() {
  const double give_up_s = now_s() + 0.02;
  while (another_thread_runs() && now_s() < give_up_s) std::this_thread::yield();
}

void ThreadPool::prepare_libraries() {
  // OpenBLAS's threads spin for 2^26 cycles or more after a call, which is longer than `settle`
  // waits. 2^23, a few milliseconds, still keeps them awake from one call of a block to the next.
  setenv("OPENBLAS_THREAD_TIMEOUT", "23", 0);
  // With the first four, OpenMP would bind the main thread to one core, and every thread that it
  // starts would inherit that. With the others, it could use fewer threads than the row says.
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY",
                           "OMP_DYNAMIC", "OMP_THREAD_LIMIT"})
    unsetenv(name);
}

std::string ThreadPool::library_version() {
  return std::to_string(TBB_VERSION_MAJOR) + "." + std::to_string(TBB_VERSION_MINOR);
}

}  // namespace breakeven::cpu
