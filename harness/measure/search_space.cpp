#include "harness/measure/search_space.hpp"

#include <cmath>

#include "common/partials.hpp"
#include "common/staging.hpp"

namespace breakeven {
namespace {

class Builder {
 public:
  Builder(const Contender& contender, const Workspace& workspace, const HostInfo& host)
      : fixed_(contender.fixed), problem_(workspace.problem()), traffic_(workspace.traffic()), host_(host) {}

  void host_kernel() {
    start_.beyond_cache = traffic_.working_set_bytes > host_.cache_bytes / 2;
    if (traffic_.working_set_bytes < 256 * kibi || traffic_.working_set_bytes > 2 * host_.cache_bytes) return;
    moves_.emplace_back([](Tuning tuning) {
      tuning.beyond_cache = !tuning.beyond_cache;
      return tuning;
    });
  }

  // Short calls may do better with fewer threads.
  void threads(Index fewest) {
    constexpr double bytes_per_thread = 128 * kibi;
    const Index least = std::min(fewest, host_.threads);
    const double work_bytes = static_cast<double>(traffic_.working_set_bytes) + problem_.flops / 2;
    const auto enough = static_cast<Index>(std::min(work_bytes / bytes_per_thread, 1e6));
    start_.threads = enough >= host_.threads
                         ? host_.threads
                         : std::max(least, power_of_two_below(static_cast<double>(enough)));
    if (enough < 64 * host_.threads) scale(&Tuning::threads, least, host_.threads);
  }

  // The first upload and the last download overlap with nothing, and each chunk has a fixed cost of some
  // microseconds. Their sum is least near the geometric mean of the whole and of what the bus moves in that
  // time.
  void streams() {
    const Index most = round_up(ceil_div(problem_.items, 2), problem_.granule);
    start_.streams = 3;
    start_.chunk_items =
        std::min(most, items_in(std::sqrt(static_cast<double>(traffic_.working_set_bytes) * mebi)));
    scale(&Tuning::chunk_items, problem_.granule, most);
    for (const Index step : {1, -1}) {
      add_move(&Tuning::streams, [step](Index count) {
        return std::clamp<Index>(count + step * std::max<Index>(1, count / 3), 2, 16);
      });
    }
  }

  void zero_copy() {
    start_.streams = 2;
    start_.chunk_items = problem_.items;
    if (traffic_.working_set_bytes < 256 * kibi) return;
    // One chunk and two are nearly alike, so the first step is a long one.
    add_move(&Tuning::chunk_items,
             [granule = problem_.granule](Index items) { return std::max(granule, items / 8); });
    scale(&Tuning::chunk_items, problem_.granule, problem_.items);
    scale(&Tuning::streams, 1, 8);
  }

  // The other way to fill the slots is a second start, where neither is sure to be faster.
  void staged() {
    const auto bytes = static_cast<double>(traffic_.working_set_bytes);
    const bool together = bytes < staging::apart_from_bytes || !suits_small_slots();
    start_ = staging_start(together);
    if (bytes >= staging::apart_from_bytes / 4) second_start_ = staging_start(!together);
    other_routes();
    scale(&Tuning::chunk_items, problem_.granule, problem_.items);
    scale(&Tuning::threads, 1, host_.threads);
    for (const Index step : {1, -1}) {
      moves_.emplace_back([step](Tuning tuning) {
        if (tuning.together) tuning.streams = std::clamp<Index>(tuning.streams + step, 2, 8);
        return tuning;
      });
    }
  }

  // If both sides keep their pace, they finish together when each has a share in proportion to its rate.
  void hybrid(const Hints& hints) {
    if (hints.threads) start_.beyond_cache = hints.threads->beyond_cache;
    moves_.clear();
    start_.mapped = first_route();
    start_.gpu_share = hints.cpu_s > 0 && hints.gpu_s > 0 ? hints.cpu_s / (hints.cpu_s + hints.gpu_s) : 0.5;
    for (const double factor : {1.2, 1 / 1.2}) {
      moves_.emplace_back([factor](Tuning tuning) {
        tuning.gpu_share =
            std::round(1e4 * tuning.gpu_share * factor / (1 + tuning.gpu_share * (factor - 1))) / 1e4;
        return tuning;
      });
    }
    other_routes();
    streams();
  }

  SearchSpace finish(const std::optional<Tuning>& also, bool searches) {
    SearchSpace space{{start_}, searches ? moves_ : std::vector<Move>{}};
    if (second_start_) space.starts.push_back(*second_start_);
    if (also) space.starts.insert(searches ? space.starts.end() : space.starts.begin(), *also);
    for (Tuning& start : space.starts) {
      start.gpu_share = start_.gpu_share;
      start = with_fixed(start, fixed_);
    }
    return space;
  }

 private:
  [[nodiscard]] Index items_in(double bytes) const {
    const Index items =
        power_of_two_below(bytes / static_cast<double>(std::max<Index>(1, traffic_.bytes_per_item)));
    return std::max({items, problem_.granule, problem_.tile_items});
  }

  // Small slots need many chunks that are independent. Chunks with a carry take turns, large partial results
  // are merged for each, and a large buffer that cannot be cut moves while no kernel runs.
  [[nodiscard]] bool suits_small_slots() const {
    const auto is_large_and_whole = [](const Buffer& buffer) {
      return buffer.role != Role::scratch && !buffer.stays_on_device && !is_per_item(buffer) &&
             static_cast<double>(bytes_of(buffer)) > staging::own_slot_bytes;
    };
    return !has(problem_, is_carry) && !has(problem_, is_large_and_whole) &&
           Partials::slot_bytes(problem_) <= 16 * kibi;
  }

  [[nodiscard]] Tuning staging_start(bool together) const {
    const auto bytes = static_cast<double>(traffic_.working_set_bytes);
    const auto most_threads = static_cast<double>(host_.threads);
    const double slot_bytes = together ? staging::shared_slot_bytes(bytes) : staging::own_slot_bytes;
    return {.threads =
                static_cast<Index>(together ? staging::threads_together(bytes, most_threads) : most_threads),
            .streams = together ? 4 : 0,
            .chunk_items = std::min(problem_.items, items_in(slot_bytes)),
            .mapped = first_route(),
            .together = together};
  }

  void add_move(Index Tuning::*field, const std::function<Index(Index)>& step) {
    if (fixed_.*field > 0) return;
    moves_.emplace_back([=](Tuning tuning) {
      tuning.*field = step(tuning.*field);
      return tuning;
    });
  }

  void scale(Index Tuning::*field, Index least, Index most) {
    if (least >= most) return;
    add_move(field, [=](Index value) { return std::max(least, value / 2); });
    add_move(field, [=](Index value) { return std::min(most, value * 2); });
  }

  // A kernel that streams through its data is fastest in mapped memory. One that works in tiles is not, nor
  // one whose chunks must take turns, since nothing would cross the bus between them.
  [[nodiscard]] Mapped first_route() const {
    const auto is_reread = [](const Buffer& buffer) { return buffer.reread && buffer.role != Role::scratch; };
    return has(problem_, is_reread) || has(problem_, is_carry) ? Mapped::none : Mapped::read_once;
  }

  // Never Mapped::all: what a kernel rereads must not cross the bus each time.
  void other_routes() {
    for (const Mapped mapped : {Mapped::read_once, Mapped::outputs, Mapped::none}) {
      moves_.emplace_back([mapped](Tuning tuning) {
        tuning.mapped = mapped;
        return tuning;
      });
    }
  }

  Tuning fixed_;
  const Problem& problem_;
  const Traffic& traffic_;
  const HostInfo& host_;
  Tuning start_;
  std::optional<Tuning> second_start_;
  std::vector<Move> moves_;
};

}  // namespace

SearchSpace search_space(const Contender& contender, const Workspace& workspace, const HostInfo& host,
                         const Hints& hints) {
  const std::string_view name = contender.series->name;
  Builder builder(contender, workspace, host);
  if (name == "cpu/simd" || name == "cpu/threads" || name == "hybrid") builder.host_kernel();
  // One thread would be `cpu/simd` under another name.
  if (name == "cpu/threads" || name == "hybrid") builder.threads(2);
  if (name == "cpu/library") builder.threads(1);
  if (name == "gpu/zero-copy") builder.zero_copy();
  if (name == "gpu/staged") builder.staged();
  if (name == "hybrid") builder.hybrid(hints);
  // These two are the streams of `gpu/streams` over other memory, so they take what it found.
  const bool follows_streams = name == "gpu/streams-pageable" || name == "gpu/registered";
  if (name == "gpu/streams" || follows_streams) builder.streams();
  return builder.finish(follows_streams ? hints.streams : hints.at_last_size, !follows_streams);
}

}  // namespace breakeven
