#pragma once

#include "gpu/lanes.hpp"

namespace breakeven::gpu {

/// Small blocks of pinned memory, through which threads move ordinary memory. Each thread has two, with a
/// stream each, so that it fills one while the GPU works on the other.
class Slots {
 public:
  static constexpr Index per_thread = 2;
  /// All slots together.
  static constexpr Index most_bytes = Context::pinned_capacity_bytes / 2;

  Slots(Context& context, Workers& team, Index threads, Index slot_bytes);
  Slots(const Slots&) = delete;
  Slots& operator=(const Slots&) = delete;
  ~Slots() { drain(device_); }

  [[nodiscard]] std::byte* at(Index slot) const { return memory_.get() + slot * slot_bytes_; }
  void poison() const;

  /// What happens to a piece of work in a slot: `send` fills the slot and enqueues on the stream of the same
  /// number, and `receive` runs once that stream is done.
  using Step = std::function<void(Index slot, Index piece)>;

  /// Takes the pieces 0 to `pieces` - 1 through the first `slots` slots. They begin in order.
  void run(Index pieces, Index slots, const Step& send, const Step& receive);

  /// Moves a whole buffer, and returns when it has arrived.
  void move(Direction direction, std::byte* on_device, std::byte* on_host, Index bytes);

 private:
  Device& device_;
  Workers& team_;
  Index slot_bytes_;
  std::vector<Stream> streams_;
  Pool::Lease memory_;
};

}  // namespace breakeven::gpu
