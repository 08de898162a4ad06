#include "gpu/pool.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace breakeven::gpu {

OutOfMemory shortage(const char* kind, Index needed_bytes, Index available_bytes) {
  return OutOfMemory{fmt::format("needs {} of {} memory, and there are {}",
                                 bytes_text(static_cast<double>(needed_bytes)), kind,
                                 bytes_text(static_cast<double>(available_bytes)))};
}

void Pool::Return::operator()(std::byte* block) const {
  pool->leased_bytes_ -= bytes;
  pool->idle_bytes_ += bytes;
  // In front of its equals, so that a series that is made again gets the addresses that it had.
  pool->idle_.emplace_hint(pool->idle_.lower_bound(bytes), bytes,
                           Allocation(block, {&pool->device_, pool->kind_}));
}

Pool::Lease Pool::take(Index bytes) {
  if (bytes > available_bytes())
    throw shortage(kind_ == Memory::pinned ? "pinned" : "device", bytes, available_bytes());
  Allocation block;
  if (const auto idle = idle_.lower_bound(bytes); idle != idle_.end() && idle->first == bytes) {
    block = std::move(idle->second);
    idle_.erase(idle);
    idle_bytes_ -= bytes;
  } else {
    if (bytes + idle_bytes_ > available_bytes()) trim();
    try {
      block = allocate(device_, kind_, bytes);
    } catch (const OutOfMemory&) {
      if (idle_.empty()) throw;
      trim();
      block = allocate(device_, kind_, bytes);
    }
  }
  leased_bytes_ += bytes;
  return {block.release(), {this, bytes}};
}

void Pool::trim() {
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace breakeven::gpu
