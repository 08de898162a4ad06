#include "common/reference.hpp"

#include <atomic>
#include <cfenv>

#include "base/quantities.hpp"
#include "base/random.hpp"

namespace breakeven {
namespace {

// Blocks beyond this are computed again when they are needed. Filling more new memory takes longer
// than most loops do.
constexpr Index cache_limit_bytes = 64 * mebi;
constexpr Index most_borders = 32;

bool is_stored_by_block(const Buffer& buffer) {
  return is_output(buffer) && !is_partial(buffer);
}

std::vector<std::size_t> stored_by_block(const Problem& problem) {
  std::vector<std::size_t> numbers;
  for (std::size_t b = 0; b < problem.buffers.size(); ++b) {
    if (is_stored_by_block(problem.buffers[b])) numbers.push_back(b);
  }
  return numbers;
}

// Small enough for a core's cache, and for a sample to consist of many. Partial results need a slot
// per block.
Cuts blocks_of(const Problem& problem, const Traffic& traffic) {
  const double flops_per_item = std::max(1.0, problem.flops / static_cast<double>(problem.items));
  const Index by_cache = 128 * kibi / std::max<Index>(1, traffic.bytes_per_item);
  const Index by_slots = problem.items * Partials::slot_bytes(problem) / (32 * mebi);
  const Index items = std::min(by_cache, static_cast<Index>(1e6 / flops_per_item));
  if (!problem.uncuttable.empty()) return {{0, problem.items}, problem.items};
  return cut(problem, {0, problem.items}, std::max(items, by_slots));
}

// The share of the work that the check can afford. Long double has no vector unit, and takes about
// three times as long.
double affordable_share(const Workspace& workspace, Type dtype, const Reference::Options& options,
                        InputRange inputs) {
  if (inputs.is_extreme) return 1;
  const double cost = workspace.problem().flops * (dtype == Type::f64 ? 3 : 1);
  return options.flops_per_thread * workspace.workers().count() / cost;
}

// Odd, so that the rows fall on every lane of a vector or a warp in turn.
Index row_stride_for(const Problem& problem, double share) {
  const auto most = static_cast<double>(std::max<Index>(1, problem.partial_rows / 4));
  return share >= 1 ? 1 : static_cast<Index>(std::min(std::ceil(1 / share), most)) | 1;
}

}  // namespace

Reference::Reference(const Workload& workload, Type dtype, const Workspace& workspace,
                     Options options)
    : workspace_(workspace),
      inputs_(options.is_answer ? range_of_inputs(workspace) : InputRange{}),
      rules_{options.is_answer, options.is_answer && !inputs_.fades_out},
      row_stride_(row_stride_for(workspace.problem(),
                                 affordable_share(workspace, dtype, options, inputs_))),
      runner_(workspace, row_stride_),
      bound_(options.exact ? ErrorBound{} : workspace.problem().error),
      blocks_(blocks_of(workspace.problem(), workspace.traffic())) {
  if (options.is_answer) bound_.underflow = 0;
  const Type precision = workspace.problem().error.in_working_precision ? dtype : wider(dtype);
  const Kernel loop = workload.loop.of(precision);
  if (loop == nullptr)
    throw UsageError(workload.name +
                     ": the loop is missing in the reference's precision; see BREAKEVEN_LOOP");
  prepare(values_, loop);
  prepare(magnitudes_, workload.magnitude.of(precision));
  if (options.keeps_outputs)
    verified_.emplace(workspace.problem(), stored_by_block(workspace.problem()), blocks_);

  const double share = affordable_share(workspace, dtype, options, inputs_);
  if (share >= 1 || blocks_.count() <= 4 || !has(workspace.problem(), is_stored_by_block)) return;
  Random random(options.seed);
  sample_ = {0, blocks_.count() - 1};
  const auto wanted =
      std::max<Index>(4, static_cast<Index>(share * static_cast<double>(blocks_.count())));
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
  std::feclearexcept(FE_OVERFLOW);
  computed->expected = runner_.run(values_.loop, blocks_.at(number), values_.partials, number);
  computed->overflowed = std::fetestexcept(FE_OVERFLOW) != 0;
  if (magnitudes_.loop != nullptr) {
    computed->magnitudes =
        runner_.run(magnitudes_.loop, blocks_.at(number), magnitudes_.partials, number);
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
  if (const auto same = verified_ ? verified_->find(number, outputs) : std::nullopt) return *same;

  const std::shared_ptr<const Block> known = block(number);
  const auto& magnitudes = magnitudes_.loop != nullptr ? known->magnitudes : known->expected;
  RangeRules rules = rules_;
  rules.refuses_non_finite = rules.refuses_overflow && known->overflowed;
  Comparison result;
  for (std::size_t b = 0; b < workspace_.problem().buffers.size(); ++b) {
    const Buffer& buffer = workspace_.problem().buffers[b];
    if (!is_stored_by_block(buffer)) continue;
    const Window window = window_of(buffer, blocks_.at(number));
    const Index size = size_of(buffer.type);
    result.add(compare(outputs[b],
                       {&buffer, window.offset / size, window.bytes / size,
                        known->expected[b].data(), magnitudes[b].data()},
                       bound_, rules));
  }
  if (verified_ && result.passed()) verified_->keep(number, outputs, result);
  return result;
}

// Outside the sample, a block must at least have been written, and an answer must not have
// overflowed. The poison is also a valid integer, and infinity may be right, so only the reference
// can tell.
bool Reference::looks_wrong(Index number, const Pointers& outputs) const {
  for (std::size_t b = 0; b < workspace_.problem().buffers.size(); ++b) {
    const Buffer& buffer = workspace_.problem().buffers[b];
    if (!is_stored_by_block(buffer)) continue;
    const Window window = window_of(buffer, blocks_.at(number));
    const Index size = size_of(buffer.type);
    const Index first = window.offset / size;
    const Index count = window.bytes / size;
    if (buffer.role == Role::out && !find_poison(outputs[b], buffer, first, count).passed())
      return true;
    if (rules_.refuses_overflow && has_non_finite(outputs[b], buffer, first, count)) return true;
  }
  return false;
}

Comparison Reference::check_partials(const Pointers& outputs) const {
  const Problem& problem = workspace_.problem();
  if (!has(problem, is_partial)) return {};
  // A copy, since each series may settle ties in its own way.
  std::vector<std::byte> total(values_.memory.end() - Partials::slot_bytes(runner_.problem()),
                               values_.memory.end());
  Chunk expected{.problem = &runner_.problem(), .share = {.stride = row_stride_}};
  Partials(runner_.problem(), total.data()).bind(expected.data, 0);
  Pointers magnitudes = expected.data;
  magnitudes_.partials.bind(magnitudes, blocks_.count());
  if (problem.reconcile != nullptr) {
    Chunk got = chunk_in(problem, outputs, blocks_.range);
    for (std::size_t b = 0; b < problem.buffers.size(); ++b) {
      if (problem.buffers[b].role == Role::in) got.data[b] = workspace_.originals()[b];
    }
    problem.reconcile(got, expected);
  }

  Comparison result;
  for (std::size_t b = 0; b < problem.buffers.size(); ++b) {
    const Buffer& buffer = problem.buffers[b];
    const Index length = buffer.count / problem.partial_rows;
    for (Index row = 0; is_partial(buffer) && row < problem.partial_rows; ++row) {
      const Index offset = row * length * size_of(runner_.problem().buffers[b].type);
      if (expected.wants_row(row)) {
        result.add(compare(
            outputs[b],
            {&buffer, row * length, length, expected.data[b] + offset, magnitudes[b] + offset},
            bound_, rules_));
      } else if (const Comparison scanned = find_poison(outputs[b], buffer, row * length, length);
                 !scanned.passed() && !is_integer(buffer.type)) {
        result.add(scanned);
      }
    }
  }
  return result;
}

Comparison Reference::check(const Pointers& outputs, std::span<const Index> borders) {
  Comparison result = check_partials(outputs);
  if (!has(workspace_.problem(), is_stored_by_block)) return result;
  const std::set<Index> chosen = sample_.empty() ? std::set<Index>{} : blocks_to_check(borders);
  std::vector<Comparison> of_block(blocks_.count());
  std::atomic<bool> found_wrong = false;
  workspace_.workers().for_pieces(blocks_.count(), 1, [&](Range piece) {
    const Index number = piece.begin;
    const bool in_sample = sample_.empty() || chosen.contains(number);
    if (in_sample || (!found_wrong && looks_wrong(number, outputs)))
      of_block[number] = check_block(number, outputs);
    if (!of_block[number].passed()) found_wrong = true;
  });
  for (const Comparison& part : of_block) result.add(part);
  return result;
}

}  // namespace breakeven
