// What a kernel is handed, on the CPU and on the GPU alike.
#pragma once

#include <breakeven/problem.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <exception>
#include <memory>

namespace breakeven {

/// Where the harness keeps the object of `Chunk::state`.
struct StateSlot {
  std::shared_ptr<void> object;
  double construction_s = 0;
};

/// A series' threads, for the stages of a kernel, or for a library that can run on its caller's.
/// They stay awake between calls.
class Threads {
 public:
  using Task = void (*)(Index number, void* context) noexcept;

  virtual ~Threads() = default;
  /// Returns when `count` tasks are done. None may wait for another, but each may call this in
  /// turn.
  virtual void for_each(Index count, Task task, void* context) = 0;
};

/// Threads divide `Problem::shared_columns` in whole groups of this many, so that no two write to
/// one cache line.
inline constexpr Index column_group = 64;

/// Which of its items' results a call is to write: rows of a partial result, or columns. Few
/// workloads have such a choice, and their kernels ask `Chunk::first_row` and the like.
struct Share {
  /// A check of a sample wants every `stride`-th row, and the last.
  Index stride = 1;
  /// Threads that share the same items have one of so many equal parts each.
  Index part = 0;
  Index parts = 1;
};

/// The items `begin` to `begin + items - 1`, with `items` at least 1. A per-item buffer's pointer
/// is to the first element of item `begin`, so a kernel counts from 0. Pointers are aligned to
/// their element only.
struct Chunk {
  const Problem* problem = nullptr;
  Index begin = 0;
  Index items = 0;
  Pointers data{};
  /// The cudaStream_t to enqueue on.
  void* stream = nullptr;
  StateSlot* state_slot = nullptr;
  /// Only the carry is wanted from this call; other outputs may be left out.
  bool carry_only = false;
  /// The problem is larger than the CPU's caches, so streaming stores and prefetches pay.
  bool beyond_cache = false;
  /// The calls of this problem will be timed, so it is worth searching for a good plan.
  bool timed = false;
  /// How many threads a library call, or a kernel with stages, may use.
  int threads = 1;
  /// Only for those two, on the CPU: `threads` of them, the caller among them.
  Threads* team = nullptr;
  Share share;
  /// Only in work with stages: the first step to take, from 0, and how many. Zero: all.
  Index step = 0;
  Index steps = 0;

  template <class T>
  [[nodiscard]] const T* in(std::string_view name) const {
    return reinterpret_cast<const T*>(data[find(name, type_of<T>())]);
  }

  template <class T>
  [[nodiscard]] T* out(std::string_view name) const {
    const std::size_t slot = find(name, type_of<T>());
    const Buffer& buffer = problem->buffers[slot];
    if (buffer.role == Role::in) reject("writes to the input", name);
    return reinterpret_cast<T*>(data[slot]) +
           (buffer.mapping.kind == Mapping::Kind::carry ? buffer.count : 0);
  }

  /// Only in `Problem::generate`.
  template <class T>
  [[nodiscard]] T* to_generate(std::string_view name) const {
    return reinterpret_cast<T*>(data[find(name, type_of<T>())]);
  }

  /// A parameter (a choice as its position in the list), or one of `Problem::values`.
  template <class T>
  [[nodiscard]] T value(std::string_view name) const {
    for (const Value& entry : problem->values) {
      if (entry.name == name) return static_cast<T>(entry.number);
    }
    reject("asks for the unknown value", name);
  }

  /// An object that lasts as long as the problem, one per stream or thread: a plan, a handle, a
  /// graph. The first call makes it from `arguments`. That counts as set-up, and is never among the
  /// samples.
  template <class State, class... Arguments>
  [[nodiscard]] State& state(const Arguments&... arguments) const {
    if (!state_slot->object) {
      const auto start = std::chrono::steady_clock::now();
      state_slot->object = std::make_shared<State>(arguments...);
      state_slot->construction_s =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    return *static_cast<State*>(state_slot->object.get());
  }

  /// Calls `body(step)` for each of the problem's steps. `step` is this chunk with its buffers
  /// swapped, so that the last step writes the real outputs. A kernel that fuses steps gets up to
  /// `at_once` in each call, and `step.steps` says how many.
  template <class Body>
  void for_each_step(const Body& body, Index at_once = 1) const {
    if (!problem->stages) reject("takes steps, but its problem has no", "stages");
    const std::vector<Stages::Swap>& swaps = problem->stages->swaps;
    const Index count = steps > 0 ? steps : problem->stages->steps;
    Chunk next = *this;
    for (Index done = 0; done < count; done += at_once) {
      next.step = step + done;
      next.steps = std::min(at_once, count - done);
      const bool writes_output = ceil_div(count - done, at_once) % 2 == 1;
      // The harness has added a spare buffer for each swap, at the end.
      std::size_t spare = problem->buffers.size() - swaps.size();
      for (const Stages::Swap& swap : swaps) {
        const std::size_t output = find(swap.output);
        if (done > 0) next.data[find(swap.input)] = next.data[output];
        next.data[output] = data[writes_output ? output : spare];
        ++spare;
      }
      body(static_cast<const Chunk&>(next));
    }
  }

  /// Calls `body(i)` for each i from 0 to `count` - 1 on the series' threads, and returns when all
  /// are done. Each thread has an equal run of them or, if they are `uneven`, takes one at a time.
  template <class Body>
  void stage(Index count, const Body& body, bool uneven = false) const {
    const Index parts = team != nullptr ? std::min<Index>(threads, count) : 1;
    std::atomic<Index> next = 0;
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure;
    auto run_part = [&](Index part) noexcept {
      try {
        const Index end = uneven ? count : count * (part + 1) / parts;
        for (Index i = uneven ? next++ : count * part / parts; i < end; i = uneven ? next++ : i + 1)
          body(i);
      } catch (...) {
        if (!has_failed.exchange(true)) failure = std::current_exception();
      }
    };
    const Threads::Task task = [](Index part, void* context) noexcept {
      (*static_cast<decltype(run_part)*>(context))(part);
    };
    if (parts == 1) run_part(0);
    if (parts > 1) team->for_each(parts, task, &run_part);
    if (failure) std::rethrow_exception(failure);
  }

  // Only for partial results in rows: see `Problem::partial_rows`.
  [[nodiscard]] Index first_row() const { return problem->partial_rows * share.part / share.parts; }
  [[nodiscard]] Index end_row() const {
    return problem->partial_rows * (share.part + 1) / share.parts;
  }
  [[nodiscard]] bool wants_row(Index row) const {
    return row % share.stride == 0 || row + 1 == problem->partial_rows;
  }

  // Only with `Problem::shared_columns`.
  [[nodiscard]] Index first_column() const { return column_before(share.part); }
  [[nodiscard]] Index end_column() const { return column_before(share.part + 1); }

 private:
  [[nodiscard]] Index column_before(Index part) const {
    const Index groups = ceil_div(problem->shared_columns, column_group);
    return std::min(problem->shared_columns, groups * part / share.parts * column_group);
  }

  [[nodiscard, gnu::always_inline]] std::size_t find(std::string_view name) const {
    std::size_t slot = 0;
    for (const Buffer& buffer : problem->buffers) {
      if (buffer.name == name) return slot;
      ++slot;
    }
    reject("asks for the unknown buffer", name);
  }

  [[nodiscard, gnu::always_inline]] std::size_t find(std::string_view name, Type type) const {
    const std::size_t slot = find(name);
    if (problem->buffers[slot].type != type) reject("uses the wrong element type for", name);
    return slot;
  }

  [[noreturn, gnu::noinline]] static void reject(const char* fault, std::string_view name) {
    throw std::logic_error(std::string("the kernel ") + fault + " '" + std::string(name) + "'");
  }
};

}  // namespace breakeven
