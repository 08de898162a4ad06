#include "common/reference.hpp"

#include "common/quantities.hpp"
#include "common/random.hpp"

namespace breakeven {
namespace {

// Blocks beyond this are computed again for each series.
constexpr Index cache_limit_bytes = 256 * mebi;
constexpr Index most_borders = 32;

bool is_stored_by_block(const Buffer& buffer) {
  return is_output(buffer) && !is_partial(buffer);
}

// Small enough for a core's cache, and for a sample to consist of many. Partial results need a slot per
// block.
Cuts blocks_of(const Problem& problem, const Traffic& traffic) {
  const double flops_per_item = std::max(1.0, problem.flops / static_cast<double>(problem.items));
  const Index by_cache = 128 * kibi / std::max<Index>(1, traffic.bytes_per_item);
  const Index by_slots = problem.items * Partials::slot_bytes(problem) / (32 * mebi);
  const Index items = std::min(by_cache, static_cast<Index>(1e6 / flops_per_item));
  if (!problem.uncuttable.empty()) return {{0, problem.items}, problem.items};
  return cut(problem, {0, problem.items}, std::max(items, by_slots));
}

}  // namespace

Reference::Reference(const Workload& workload, Type dtype, const Workspace& workspace, Options options)
    : workspace_(workspace),
      runner_(workspace),
      bound_(options.exact ? ErrorBound{} : workspace.problem().error),
      blocks_(blocks_of(workspace.problem(), workspace.traffic())) {
  const Kernel loop = workload.loop.of(wider(dtype));
  if (loop == nullptr) throw UsageError(workload.name + ": the loop is missing in the reference's precision");
  prepare(values_, loop);
  prepare(magnitudes_, workload.magnitude.of(wider(dtype)));

  // Long double has no vector unit, and takes about three times as long.
  const double cost = workspace.problem().flops * (dtype == Type::f64 ? 3 : 1);
  const double share = options.flops_per_thread * workspace.workers().count() / cost;
  if (share >= 1 || blocks_.count() <= 4) return;
  Random random(options.seed);
  sample_ = {0, blocks_.count() - 1};
  const auto wanted = std::max<Index>(4, static_cast<Index>(share * static_cast<double>(blocks_.count())));
  while (std::ssize(sample_) < wanted) sample_.insert(random.below(blocks_.count()));
}

// Partial results and carries depend on every block, so they are computed here, once.
void Reference::prepare(Pass& pass, Kernel loop) const {
  const Problem& problem = runner_.problem();
  pass.loop = loop;
  if (loop == nullptr || Partials::slot_bytes(problem) == 0) return;
  const Index count = blocks_.count();
  pass.memory.resize((count + 1) * Partials::slot_bytes(problem));
  pass.partials = Partials(problem, pass.memory.data());
  const auto run = [&](Index number, int /*lane*/) {
    std::ignore = runner_.run(loop, blocks_.at(number), pass.partials, number);
  };
  if (has(problem, is_carry)) {
    for (Index number = 0; number + 1 < count; ++number) {
      run(number, 0);
      pass.partials.pass_carry(number, number + 1);
    }
    return;
  }
  workspace_.workers().run(count, Workers::Schedule::balanced, run);
  Pointers total{};
  pass.partials.bind(total, count);
  pass.partials.merge_all(count, total);
}

std::shared_ptr<const Reference::Block> Reference::block(Index number) {
  {
    const std::lock_guard lock(cache_mutex_);
    if (const auto found = cache_.find(number); found != cache_.end()) return found->second;
  }
  auto computed = std::make_shared<Block>();
  computed->expected = runner_.run(values_.loop, blocks_.at(number), values_.partials, number);
  if (magnitudes_.loop != nullptr) {
    computed->magnitudes = runner_.run(magnitudes_.loop, blocks_.at(number), magnitudes_.partials, number);
  }
  const std::lock_guard lock(cache_mutex_);
  if (cached_bytes_ < cache_limit_bytes) {
    for (const auto& window : computed->expected) cached_bytes_ += std::ssize(window);
    for (const auto& window : computed->magnitudes) cached_bytes_ += std::ssize(window);
    cache_[number] = computed;
  }
  return computed;
}

std::set<Index> Reference::blocks_to_check(std::span<const Index> borders) const {
  std::set<Index> chosen = sample_;
  const Index stride = ceil_div(std::ssize(borders), most_borders);
  for (Index i = 0; i < std::ssize(borders); i += stride) {
    for (const Index item : {borders[i] - 1, borders[i]}) {
      if (item >= 0 && item < blocks_.range.end) chosen.insert(item / blocks_.step);
    }
  }
  return chosen;
}

Comparison Reference::check_block(Index number, const Pointers& outputs) {
  const std::shared_ptr<const Block> known = block(number);
  const auto& magnitudes = magnitudes_.loop != nullptr ? known->magnitudes : known->expected;
  Comparison result;
  for (std::size_t b = 0; b < workspace_.problem().buffers.size(); ++b) {
    const Buffer& buffer = workspace_.problem().buffers[b];
    if (!is_stored_by_block(buffer)) continue;
    const Window window = window_of(buffer, blocks_.at(number));
    const Index size = size_of(buffer.type);
    result.add(compare(
        outputs[b],
        {&buffer, window.offset / size, window.bytes / size, known->expected[b].data(), magnitudes[b].data()},
        bound_));
  }
  return result;
}

// Outside the sample, a block must at least have been written.
Comparison Reference::scan_block(Index number, const Pointers& outputs) const {
  Comparison result;
  for (std::size_t b = 0; b < workspace_.problem().buffers.size(); ++b) {
    const Buffer& buffer = workspace_.problem().buffers[b];
    if (buffer.role != Role::out || is_partial(buffer)) continue;
    const Window window = window_of(buffer, blocks_.at(number));
    const Index size = size_of(buffer.type);
    const Comparison scanned = find_poison(outputs[b], buffer, window.offset / size, window.bytes / size);
    if (!scanned.passed()) result.add(scanned);
  }
  return result;
}

Comparison Reference::check_partials(const Pointers& outputs) const {
  Pointers expected{};
  values_.partials.bind(expected, blocks_.count());
  Pointers magnitudes = expected;
  magnitudes_.partials.bind(magnitudes, blocks_.count());
  Comparison result;
  for (std::size_t b = 0; b < workspace_.problem().buffers.size(); ++b) {
    const Buffer& buffer = workspace_.problem().buffers[b];
    if (is_partial(buffer))
      result.add(compare(outputs[b], {&buffer, 0, buffer.count, expected[b], magnitudes[b]}, bound_));
  }
  return result;
}

Comparison Reference::check(const Pointers& outputs, std::span<const Index> borders) {
  Comparison result = check_partials(outputs);
  if (!has(workspace_.problem(), is_stored_by_block)) return result;
  const std::set<Index> chosen = is_sampled() ? blocks_to_check(borders) : std::set<Index>{};
  std::vector<Comparison> of_block(blocks_.count());
  workspace_.workers().for_pieces(blocks_.count(), 1, [&](Range piece) {
    const Index number = piece.begin;
    of_block[number] =
        !is_sampled() || chosen.contains(number) ? check_block(number, outputs) : scan_block(number, outputs);
  });
  for (const Comparison& part : of_block) result.add(part);
  return result;
}

}  // namespace breakeven
