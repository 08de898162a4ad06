#include "cpu/thread_pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>
#include <oneapi/tbb/version.h>

#include <atomic>
#include <thread>

#include "common/clock.hpp"

namespace breakeven::cpu {

// Counts the worker threads in an arena. They spin there for a while after the last task.
class Attendance : public tbb::task_scheduler_observer {
 public:
  explicit Attendance(tbb::task_arena& arena) : tbb::task_scheduler_observer(arena) { observe(true); }
  ~Attendance() override { observe(false); }

  void on_scheduler_entry(bool is_worker) override { present_ += is_worker ? 1 : 0; }
  void on_scheduler_exit(bool is_worker) override { present_ -= is_worker ? 1 : 0; }
  [[nodiscard]] bool anyone() const { return present_ > 0; }

 private:
  std::atomic<int> present_ = 0;
};

struct ThreadPool::Limit : tbb::global_control {
  using tbb::global_control::global_control;
};

class ThreadPool::Team final : public Workers {
 public:
  explicit Team(int threads) : threads_(threads), arena_(threads), attendance_(arena_) {}

  [[nodiscard]] int count() const override { return threads_; }
  [[nodiscard]] bool is_awake() const { return attendance_.anyone(); }

  void run(Index tasks, Schedule schedule, const Task& task) override {
    if (tasks == 1 || threads_ == 1) {
      for (Index number = 0; number < tasks; ++number) task(number, 0);
      return;
    }
    const auto body = [&](Index number) { task(number, tbb::this_task_arena::current_thread_index()); };
    arena_.execute([&] {
      if (schedule == Schedule::fixed) {
        tbb::parallel_for(Index{0}, tasks, body, tbb::static_partitioner{});
      } else {
        tbb::parallel_for(Index{0}, tasks, body, tbb::simple_partitioner{});
      }
    });
  }

 private:
  int threads_;
  tbb::task_arena arena_;
  Attendance attendance_;
};

ThreadPool::ThreadPool(int most_threads)
    : limit_(std::make_unique<Limit>(tbb::global_control::max_allowed_parallelism, most_threads)) {}

ThreadPool::~ThreadPool() = default;

Workers& ThreadPool::team(Index threads) {
  std::unique_ptr<Team>& team = teams_[threads];
  if (!team) team = std::make_unique<Team>(static_cast<int>(threads));
  return *team;
}

void ThreadPool::settle() const {
  const double give_up_s = now_s() + 0.02;
  for (const auto& entry : teams_) {
    while (entry.second->is_awake() && now_s() < give_up_s) std::this_thread::yield();
  }
}

std::string ThreadPool::library_version() {
  return std::to_string(TBB_VERSION_MAJOR) + "." + std::to_string(TBB_VERSION_MINOR);
}

}  // namespace breakeven::cpu
