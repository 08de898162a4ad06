#include "cpu/executor.hpp"

#include <cstring>

namespace breakeven::cpu {
namespace {

// One chunk per thread keeps each thread's data in its own cache from call to call. Long calls get
// several, of about a millisecond or more, so that a slow core does not hold up the rest. Uneven
// work gets many.
Index items_per_chunk(const Workspace& workspace, Range range, int threads, Workers::Cores cores) {
  const Problem& problem = workspace.problem();
  const Index share = ceil_div(range.size(), threads);
  // A chunk that another thread took would lie in the other memory.
  if (threads == 1 || (cores == Workers::Cores::apart && !problem.uneven)) return share;
  const auto bytes = static_cast<double>(workspace.traffic().working_set_bytes);
  const double rough_item_s =
      std::max(bytes / 10e9, problem.flops / 50e9) / static_cast<double>(problem.items);
  const auto by_time = static_cast<Index>(rough_item_s * static_cast<double>(share) / 0.5e-3);
  // A slow core does about half as much, so with four each, the fast ones can take its rest.
  const Index least = cores == Workers::Cores::unequal ? 4 : 1;
  const Index wanted = problem.uneven ? 32 * by_time + 4 : std::max(by_time, least);
  // A chunk with only some of the columns also has less of the data that all items need.
  const Index shortest =
      problem.shared_columns > 0 ? ceil_div(problem.tile_items, 2) : 2 * problem.tile_items;
  const Index pieces = std::clamp<Index>(std::min(wanted, share / shortest), 1, 32);
  return ceil_div(share, pieces);
}

// As many as leave no chunk longer than it needs to be, and no part with only a few rows.
int row_parts_for(const Problem& problem, Range range, int threads) {
  constexpr Index least_rows = 16;
  const Index long_chunks = range.size() / (4 * problem.tile_items);
  int parts = problem.threads_share_rows ? threads : 1;
  while (parts > 1 && (threads % parts != 0 || threads / parts < long_chunks ||
                       problem.partial_rows / parts < least_rows))
    --parts;
  return parts;
}

// A thread fetches the inputs of each of its rows and columns, so a square share costs least, as
// long as the shares are equal.
int column_parts_for(const Problem& problem, Range range, int threads) {
  // Fetching a row's inputs takes about as long as working out so many of its columns.
  constexpr Index fetch = 16;
  const Index groups = ceil_div(problem.shared_columns, column_group);
  const auto cost = [&](int parts) {
    const Index columns = std::min(problem.shared_columns, ceil_div(groups, parts) * column_group);
    return (ceil_div(range.size(), threads / parts) + fetch) * (columns + fetch);
  };
  int best = 1;
  for (int parts = 2; parts <= std::min<Index>(threads, groups); ++parts) {
    if (threads % parts == 0 && cost(parts) < cost(best)) best = parts;
  }
  return best;
}

}  // namespace

Executor::Executor(Workspace& workspace, Kernel kernel, Workers& team, Range range,
                   const Tuning& tuning)
    : workspace_(workspace),
      problem_(workspace.problem()),
      kernel_(kernel),
      team_(team),
      parts_(problem_.shared_columns > 0 ? column_parts_for(problem_, range, team.count())
                                         : row_parts_for(problem_, range, team.count())),
      cuts_(cut(problem_, range,
                tuning.chunk_items > 0
                    ? tuning.chunk_items
                    : items_per_chunk(workspace, range, team.count() / parts_, team.cores()))),
      lead_in_{{0, has(problem_, is_carry) ? range.begin : 0},
               round_up(ceil_div(range.begin + 1, team.count()), problem_.granule)},
      schedule_(task_count() > team.count() ? Workers::Schedule::balanced
                                            : Workers::Schedule::fixed),
      beyond_cache_(tuning.beyond_cache),
      lanes_(problem_.stages ? 1 : team.count()),
      stage_threads_(team),
      direct_(cuts_.count() == 1 && !has(problem_, is_carry)) {
  // A slot for each chunk, then for each piece of the lead-in, then one for the running carry.
  const Index slots_bytes = (cuts_.count() + lead_in_.count() + 1) * Partials::slot_bytes(problem_);
  slots_ = HostMemory(slots_bytes);
  std::memset(slots_.data(), poison_byte, slots_bytes);
  partials_ = Partials(problem_, slots_.data());
  for (int number = 0; number < std::ssize(lanes_); ++number) {
    Lane& lane = lanes_[number];
    lane.state_slot = workspace.state_slot(kernel, number);
    for (std::size_t b = 0; b < problem_.buffers.size(); ++b) {
      const Buffer& buffer = problem_.buffers[b];
      if (buffer.role != Role::scratch || is_carry(buffer) || buffer.device_only) continue;
      std::byte* scratch = lane.scratch[b] =
          lane.scratch_memory.emplace_back(bytes_of(buffer)).data();
      // Each thread touches first what it will most likely work on.
      const Cuts shares{{0, bytes_of(buffer)},
                        ceil_div(bytes_of(buffer), problem_.stages ? team.count() : 1)};
      team.run(shares.count(), Workers::Schedule::fixed, [&](Index share, int /*lane*/) {
        std::memset(scratch + shares.at(share).begin, 0, shares.at(share).size());
      });
    }
  }
  if (problem_.stages) {
    lent_ = &stage_threads_;
    lent_count_ = team.count();
  }
}

// A plan is made for one thread count, so each count has a state of its own, apart from those of
// the lanes.
void Executor::lend_threads(int threads, Threads& lent) {
  lent_ = &lent;
  lent_count_ = threads;
  lanes_[0].state_slot = workspace_.state_slot(kernel_, -threads);
}

void Executor::run_chunk(const Pointers& buffers, Range items, Index slot, int lane, Index part,
                         bool carry_only) const {
  Chunk chunk = chunk_in(problem_, buffers, items);
  if (!lanes_[lane].scratch_memory.empty()) {
    for (std::size_t b = 0; b < problem_.buffers.size(); ++b) {
      if (lanes_[lane].scratch[b] != nullptr) chunk.data[b] = lanes_[lane].scratch[b];
    }
  }
  if (!direct_) partials_.bind(chunk.data, slot);
  chunk.state_slot = lanes_[lane].state_slot;
  chunk.share.part = part;
  chunk.share.parts = parts_;
  chunk.carry_only = carry_only;
  chunk.beyond_cache = beyond_cache_;
  chunk.timed = workspace_.is_timed();
  chunk.threads = lent_count_;
  chunk.team = lent_;
  kernel_(chunk);
}

// A first pass finds what each chunk adds to the carry. Merging those in order gives the carry into
// each.
void Executor::find_carries(const Pointers& buffers) {
  const Index own = cuts_.count();
  const Index before = lead_in_.count();
  const Index running = own + before;
  std::memset(slots_.data(), 0, (running + 1) * Partials::slot_bytes(problem_));
  const auto slot_of = [&](Index position) {
    return position < before ? own + position : position - before;
  };
  // Nothing follows the last chunk, so its carry is not needed.
  team_.run(running - 1, schedule_, [&](Index position, int lane) {
    const Range items = position < before ? lead_in_.at(position) : cuts_.at(position - before);
    run_chunk(buffers, items, slot_of(position), lane, 0, true);
  });
  for (Index position = 0; position < running; ++position) {
    partials_.pass_carry(running, slot_of(position));
    partials_.merge(running, slot_of(position));
  }
}

void Executor::run(const Pointers& buffers) {
  if (direct_ && parts_ == 1) return run_chunk(buffers, cuts_.range, 0, 0, 0, false);
  if (has(problem_, is_carry)) find_carries(buffers);
  team_.run(task_count(), schedule_, [&](Index task, int lane) {
    const Index number = task / parts_;
    run_chunk(buffers, cuts_.at(number), number, lane, task % parts_, false);
  });
  if (!direct_) partials_.merge_all(cuts_.count(), buffers);
}

void Executor::restore(const Pointers& buffers) {
  if (team_.count() == 1) return workspace_.restore_in_out(buffers);
  for (std::size_t b = 0; b < problem_.buffers.size(); ++b) {
    if (problem_.buffers[b].role != Role::in_out) continue;
    team_.run(cuts_.count(), schedule_, [&](Index number, int /*lane*/) {
      const Window window = window_of(problem_.buffers[b], cuts_.at(number));
      std::memcpy(buffers[b] + window.offset, workspace_.originals()[b] + window.offset,
                  window.bytes);
    });
  }
}

}  // namespace breakeven::cpu
