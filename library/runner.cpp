#include <fmt/format.h>
#include <breakeven/runner.hpp>

#include "analysis/chooser.hpp"
#include "analysis/computer.hpp"
#include "common/parameters.hpp"
#include "harness/measure/search_space.hpp"
#include "library/arguments.hpp"
#include "library/shared_processors.hpp"
#include "record/run_file.hpp"

namespace breakeven {
namespace {

/// One for each thread of a large machine.
constexpr std::size_t most_idle_calls = 64;

bool stays_on_device(const Buffer& buffer) {
  return buffer.stays_on_device;
}

// One thread is done before a second has woken.
bool is_brief(const Problem& problem) {
  return static_cast<double>(traffic_of(problem).working_set_bytes) + problem.flops / 2 <
         256 * kibi;
}

}  // namespace

// A `Choice` only points to its note, so the text must last.
struct NotedChooser : Chooser {
  using Chooser::Chooser;
  std::string note = english(why_none());
};

// A call that is ready to be repeated on other arrays of the same signature.
struct Prepared {
  std::vector<Index> signature;
  Choice choice;
  Type dtype = Type::f32;
  bool on_gpu = false;
  // The results chose a CPU library, which sees the shapes only when it is called.
  bool may_refuse = false;
  bool takes_turn = false;
  std::unique_ptr<LoadedProblem> loaded;
  std::unique_ptr<Series> series;

  void call(const Arguments& arguments) const {
    const Pointers buffers = arguments.buffers_of(loaded->problem());
    arguments.copy_in_out(loaded->problem(), buffers);
    loaded->workspace().borrow(buffers);
    if (on_gpu) SharedProcessors::get().require_gpu();
    series->call();
  }
};

class Runner::State {
 public:
  State(const std::string& workload, const Settings& settings)
      : catalogue_(settings.plugins), entry_(catalogue_.find(workload)), size_(settings.size) {
    std::vector<std::string> names;
    for (const Parameter& parameter : entry_.workload->parameters) names.push_back(parameter.name);
    for (const auto& [name, text] : settings.parameters) {
      const Parameter* parameter = find_parameter(*entry_.workload, name);
      if (parameter == nullptr)
        throw UsageError(workload + ": " + unknown_name("parameter", name, names));
      given_[name] = parse_parameter(*parameter, text);
    }
    if (!settings.on.empty()) {
      fixed_ = &info_of(series_named(settings.on).value_or(SeriesId::none));
      if (fixed_->data != Data::ordinary && fixed_->data != Data::pinned)
        throw UsageError(in_quotes(settings.on) + " is no series from host to host");
    }
    if (const std::string path = saved_results_path(settings.results); !path.empty())
      results_ = std::make_unique<Run>(load_run(path));
    for (const Type dtype : dtypes_of(*entry_.workload)) {
      for (const bool pinned : {false, true})
        choosers_[static_cast<std::size_t>(dtype)][pinned ? 1 : 0] =
            chooser_for(subject_for(dtype, {}), pinned);
    }
    fallback_ = &info_of(usual_cpu_series(entry_));
  }

  ~State() {
    const auto turn = process_.take_turn();
    latest_.reset();
  }

  [[nodiscard]] Choice choose(Index size, Type dtype, bool pinned) const {
    return choice_by(choosers_.at(static_cast<std::size_t>(dtype))[pinned ? 1 : 0], size);
  }

  Choice call(std::span<const Input> inputs, std::span<const Output> outputs) try {
    const Arguments arguments(inputs, outputs);
    std::unique_ptr<Prepared> prepared = take_idle(arguments);
    if (!prepared) {
      const auto turn = process_.take_turn();
      prepared = std::move(latest_);
      if (!prepared || prepared->signature != arguments.signature()) {
        prepared.reset();
        prepared = prepare(arguments);
      }
      if (prepared->takes_turn) return call_in_turn(std::move(prepared), arguments);
    }
    prepared->call(arguments);
    const Choice choice = prepared->choice;
    const std::lock_guard lock(idle_mutex_);
    if (idle_.size() == most_idle_calls) idle_.erase(idle_.begin());
    idle_.push_back(std::move(prepared));
    return choice;
  } catch (const UsageError& error) {
    throw named(error);
  }

  [[nodiscard]] std::vector<Buffer> outputs_for(Type dtype, const std::vector<Shape>& shapes) const
      try {
    const Workload& workload = *entry_.workload;
    const Fit fit = fit_of(shapes);
    const Subject subject = subject_for(dtype, params_of(workload, fit));
    std::vector<Buffer> buffers =
        plan_problem(workload, request_for(workload, subject, fit.size, shapes)).buffers;
    std::erase_if(buffers, std::not_fn(is_result));
    return buffers;
  } catch (const UsageError& error) {
    throw named(error);
  }

 private:
  // A plan's errors have the name already.
  [[nodiscard]] UsageError named(const UsageError& error) const {
    const std::string start = entry_.workload->name + ": ";
    return std::string_view(error.what()).starts_with(start) ? error
                                                             : UsageError(start + error.what());
  }

  [[nodiscard]] Fit fit_of(const std::vector<Shape>& shapes) const {
    return shapes.empty() && size_ > 0 ? Fit{size_} : fit_inputs(*entry_.workload, shapes);
  }

  Choice call_in_turn(std::unique_ptr<Prepared> prepared, const Arguments& arguments) {
    try {
      prepared->call(arguments);
    } catch (const Unavailable& error) {
      if (!prepared->may_refuse) throw;
      prepared->choice = fallback_from(prepared->choice, error);
      make_series(*prepared, nullptr);
      prepared->call(arguments);
    }
    const Choice choice = prepared->choice;
    // What stays on the device is uploaded while preparing, and offsets decide how much room a
    // chunk has there. The caller may change both.
    const Problem& problem = prepared->loaded->problem();
    if (!prepared->on_gpu || !(has(problem, stays_on_device) || has(problem, has_offsets)))
      latest_ = std::move(prepared);
    return choice;
  }

  std::unique_ptr<Prepared> take_idle(const Arguments& arguments) {
    const std::lock_guard lock(idle_mutex_);
    for (auto next = idle_.end(); next != idle_.begin();) {
      if ((*--next)->signature != arguments.signature()) continue;
      std::unique_ptr<Prepared> found = std::move(*next);
      idle_.erase(next);
      return found;
    }
    return nullptr;
  }

  [[nodiscard]] Subject subject_for(Type dtype, Params from_shapes) const {
    require_dtype(*entry_.workload, dtype);
    for (const auto& [name, value] : given_) {
      if (from_shapes.emplace(name, value).first->second != value)
        throw UsageError("the inputs' shapes contradict the parameter " + name);
    }
    from_shapes.merge(default_params(*entry_.workload));
    return {entry_.workload->name, std::string(name_of(dtype)), from_shapes};
  }

  // Null without results. It takes the turn, or the constructor.
  const NotedChooser* chooser_for(const Subject& subject, bool pinned) {
    if (!results_) return nullptr;
    const Chooser::Rules rules{.pinned = pinned};
    return &by_subject_
                .try_emplace({subject.label(), pinned}, *results_, process_.host(), subject, rules)
                .first->second;
  }

  [[nodiscard]] Choice choice_by(const NotedChooser* chooser, Index size) const {
    if (fixed_ != nullptr) return {fixed_->name};
    if (chooser == nullptr) return {fallback_->name, "there are no results to choose by"};
    const Measurement* row = chooser->at(size);
    return row != nullptr ? Choice{info_of(row->series).name}
                          : Choice{fallback_->name, chooser->note};
  }

  std::unique_ptr<Prepared> prepare(const Arguments& arguments) {
    const Workload& workload = *entry_.workload;
    const std::vector<Shape> shapes = arguments.shapes();
    const Fit fit = fit_of(shapes);
    const Subject subject =
        subject_for(arguments.dtype(dtypes_of(workload).at(0)), params_of(workload, fit));
    const Request request = request_for(workload, subject, fit.size, shapes);
    const Source source{.borrowed = arguments.buffers_of(plan_problem(workload, request)),
                        .pinned = arguments.are_pinned()};
    if (fixed_ != nullptr && fixed_->data == Data::pinned && !source.pinned)
      throw Unavailable(fmt::format("{} takes arrays from pinned_array, and a GPU", fixed_->name));

    const NotedChooser* chooser = fixed_ != nullptr ? nullptr : chooser_for(subject, source.pinned);
    auto prepared = std::make_unique<Prepared>();
    prepared->signature = arguments.signature();
    prepared->dtype = request.dtype;
    prepared->choice = choice_by(chooser, fit.size);
    prepared->loaded =
        std::make_unique<LoadedProblem>(process_.processors(), workload, request, source);
    try {
      make_series(*prepared, chooser != nullptr ? chooser->at(fit.size) : nullptr);
    } catch (const Unavailable& error) {
      if (fixed_ != nullptr) throw;
      prepared->choice = fallback_from(prepared->choice, error);
      // The first may hold memory of the GPU's, which only a call that takes its turn may give
      // back.
      prepared->loaded =
          std::make_unique<LoadedProblem>(process_.processors(), workload, request, source);
      make_series(*prepared, nullptr);
    }
    return prepared;
  }

  Choice fallback_from(const Choice& choice, const Unavailable& error) {
    const std::string note = fmt::format("{} cannot run, since {}", choice.series, error.what());
    return {fallback_->name, *notes_.insert(note).first};
  }

  void make_series(Prepared& prepared, const Measurement* row) {
    LoadedProblem& loaded = *prepared.loaded;
    const SeriesInfo& series =
        row != nullptr ? info_of(row->series) : *(fixed_ != nullptr ? fixed_ : fallback_);
    prepared.on_gpu = series.side != Side::cpu;
    if (prepared.on_gpu)
      process_.require_gpu(row != nullptr ? gpu_name_of(computer_of(*results_, *row).machine) : "");
    const Implementation implementation = implementation_for(
        entry_, prepared.dtype, {.series = {series.id}, .isas = {process_.host().isa}},
        row != nullptr ? row->variant : "", process_.processors());
    Tuning tuning =
        row != nullptr
            ? row->tuning
            : search_space(implementation, loaded.workspace(), process_.host()).starts.front();
    if (row == nullptr && !prepared.on_gpu && is_brief(loaded.problem())) tuning.threads = 1;
    prepared.series = implementation.make(loaded, tuning);
    prepared.may_refuse = row != nullptr && series.id == SeriesId::cpu_library;
    prepared.takes_turn =
        prepared.on_gpu || series.kernel == KernelKind::library || tuning.threads > 1;
  }

  SharedProcessors& process_ = SharedProcessors::get();
  Catalogue catalogue_;
  const Entry& entry_;
  Index size_;
  Params given_;
  const SeriesInfo* fixed_ = nullptr;
  const SeriesInfo* fallback_ = nullptr;
  std::unique_ptr<Run> results_;
  /// By type, and then for ordinary and for pinned memory.
  std::array<std::array<const NotedChooser*, 2>, type_count> choosers_{};

  // These take the turn. Only the latest such call is kept, since it may hold much of the device's
  // memory.
  std::map<std::pair<std::string, bool>, NotedChooser> by_subject_;
  std::set<std::string> notes_;
  std::unique_ptr<Prepared> latest_;

  std::mutex idle_mutex_;
  std::vector<std::unique_ptr<Prepared>> idle_;
};

Runner::Runner(const std::string& workload, const Settings& settings)
    : state_(std::make_shared<State>(workload, settings)) {}

Choice Runner::operator()(std::initializer_list<Input> inputs,
                          std::initializer_list<Output> outputs) const {
  return state_->call(inputs, outputs);
}

Choice Runner::call(std::span<const Input> inputs, std::span<const Output> outputs) const {
  return state_->call(inputs, outputs);
}

std::vector<Buffer> Runner::outputs_for(Type dtype, const std::vector<Shape>& shapes) const {
  return state_->outputs_for(dtype, shapes);
}

Choice Runner::choose(Index size, Type dtype, bool pinned) const {
  return state_->choose(size, dtype, pinned);
}

}  // namespace breakeven
