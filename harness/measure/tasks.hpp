// What a child process does for each kind of job.
#pragma once

#include "harness/measure/rig.hpp"
#include "harness/measure/shared_array.hpp"

namespace breakeven {

/// Describes the machine and, for `Task::probe`, measures it. This must be the process's first use of CUDA.
void probe_task(const Job& job, const Send& send);

void sweep_task(const Job& job, Rig& rig, const Entry& entry, const Send& send);
void verify_task(const Job& job, Rig& rig, const Entry& entry, const Send& send);
void compute_task(const Job& job, Rig& rig, const Entry& entry, const Send& send);

/// This must be the process's first use of CUDA too.
void one_shot_task(const Job& job, const Entry& entry, const Send& send);

/// A job's data: the user's arrays, mapped, or else the seed.
class JobData {
 public:
  explicit JobData(const Job& job) : source_{.seed = job.seed, .timed = job.task == Job::Task::sweep} {
    for (const SharedArrayRef& ref : job.inputs) {
      source_.arrays.emplace_back(arrays_.emplace_back(ref).bytes());
      shapes_.push_back(ref.shape);
    }
  }

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }

 private:
  std::vector<SharedArray> arrays_;
  std::vector<Shape> shapes_;
  Source source_;
};

}  // namespace breakeven
