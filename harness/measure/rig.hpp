#pragma once

#include "common/modules.hpp"
#include "common/reference.hpp"
#include "cpu/thread_pool.hpp"
#include "gpu/site.hpp"
#include "harness/measure/job.hpp"

namespace breakeven {

/// What a Bench holds in ordinary memory.
Index host_bytes_for(const Problem& problem);

/// Throws Unavailable if `wanted` is another name, and not empty.
void require_named(const std::string& gpu_name, const std::string& wanted);

/// The threads and the GPU of one process.
class Rig {
 public:
  /// Opens the GPU unless `hardware` gives a reason not to. `device` replaces it.
  Rig(const Hardware& hardware, const Selection& selection, std::unique_ptr<gpu::Device> device = nullptr);

  /// For a rig that was made without its GPU. Throws Unavailable.
  void open_gpu(const Hardware& hardware);

  [[nodiscard]] const HostInfo& host() const { return host_; }
  cpu::ThreadPool& pool() { return pool_; }
  /// Null, with `no_gpu_reason`, if there is none.
  gpu::Context* gpu() { return gpu_ ? &*gpu_ : nullptr; }
  [[nodiscard]] const std::string& no_gpu_reason() const { return no_gpu_reason_; }

 private:
  HostInfo host_;
  cpu::ThreadPool pool_;
  std::optional<gpu::Context> gpu_;
  std::string no_gpu_reason_;
};

/// One problem on a rig: its data, and the reference for it.
class Bench {
 public:
  /// Throws Unavailable, before allocating, if the host's memory cannot hold the data.
  Bench(Rig& rig, const Workload& workload, const Request& request, const Source& source);

  [[nodiscard]] Rig& rig() const { return rig_; }
  Workspace& workspace() { return workspace_; }
  [[nodiscard]] const Problem& problem() const { return workspace_.problem(); }
  /// Throws Unavailable without a GPU.
  gpu::Site& site();
  /// The same, and also if the host's memory cannot hold a pinned copy of the data.
  gpu::Site& site_with_pinned_copy();
  Reference& reference();

 private:
  Rig& rig_;
  const Workload& workload_;
  Type dtype_;
  Reference::Options reference_options_;
  Workspace workspace_;
  std::optional<gpu::Site> site_;
  bool has_pinned_copy_ = false;
  std::optional<Reference> reference_;
};

}  // namespace breakeven
