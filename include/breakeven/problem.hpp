// One workload at one size: its domain, its buffers, and how a chunk of the domain maps to them.
#pragma once

#include <breakeven/element.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace breakeven {

struct Chunk;

inline constexpr std::size_t max_buffers = 16;

/// An address for each buffer of a problem.
using Pointers = std::array<std::byte*, max_buffers>;

/// Extents in C order.
using Shape = std::vector<Index>;

/// Scratch memory belongs to one stream or thread; in work with `Stages`, all threads share it. It
/// starts as zeros, keeps what a kernel leaves in it, and never crosses the bus.
enum class Role : std::uint8_t { in, out, in_out, scratch };

/// Which elements of a buffer a chunk touches. Make one with the functions below.
struct Mapping {
  enum class Kind : std::uint8_t { per_item, whole, partial, carry };
  Kind kind = Kind::per_item;
  Index elements = 1;
  Index before = 0;
  Index after = 0;
  /// For `by_offsets`: the name of that buffer, and its data once the harness has it.
  const char* offsets_name = nullptr;
  const std::int32_t* offsets = nullptr;
};

/// Item i owns `elements` consecutive elements.
constexpr Mapping per_item(Index elements = 1) {
  return {Mapping::Kind::per_item, elements};
}

/// An input of which a chunk also reads `before` and `after` elements around its own, where they
/// exist.
constexpr Mapping with_halo(Index elements, Index before, Index after) {
  return {Mapping::Kind::per_item, elements, before, after};
}

/// An input of which item i owns the elements from offsets[i] to before offsets[i + 1], as a row of
/// a sparse matrix does. It needs a `Buffer::count`. `offsets` names an i32 input that ascends from
/// 0 to that count, and has the mapping `with_halo(1, 0, 1)`.
constexpr Mapping by_offsets(const char* offsets) {
  return {Mapping::Kind::per_item, 1, 0, 0, offsets};
}

/// Every chunk sees all `elements`.
constexpr Mapping whole(Index elements) {
  return {Mapping::Kind::whole, elements};
}

/// Each chunk writes a result of its own, and `Problem::merge` joins them.
constexpr Mapping partial(Index elements = 1) {
  return {Mapping::Kind::partial, elements};
}

/// Scratch that runs through the chunks in order: `Chunk::in` is what the last chunk left (zeros
/// for the first), and `Chunk::out` is for the next.
constexpr Mapping carry(Index elements = 1) {
  return {Mapping::Kind::carry, elements};
}

/// Generated inputs are uniform in [low, high), and then pass through `shape_value` if there is
/// one.
struct Values {
  double low = -1;
  double high = 1;
  double (*shape_value)(Index index, double uniform) = nullptr;
};

/// The values that an input may hold, ends included. A user's file with any other, or a NaN, is
/// refused.
struct Accepted {
  double least = 0;
  double most = 0;
  /// Ends the message: what the values must be, and the remedy.
  std::string rule;
};

struct Buffer {
  std::string name;
  Role role = Role::in;
  Mapping mapping;
  Type type = Type::working;
  Values values;
  /// Elements in all. Zero: what the mapping implies.
  Index count = 0;
  /// How `compute` lays an output out. Empty: one column.
  Shape shape;
  /// The CUDA kernel touches an element more than once, so it should not do so over the bus.
  /// Whole buffers and halos count as reread anyway.
  bool reread = false;
  /// An input that is uploaded once, outside the clock, such as a database that is queried.
  bool stays_on_device = false;
  /// Scratch that only CUDA kernels use. On the CPU its pointer is null.
  bool device_only = false;
  /// Real and imaginary parts take turns, and each counts as an element. The last axis of `shape`
  /// is 2.
  bool complex = false;
  std::optional<Accepted> accepted;
  /// For messages: so many elements make one of the user's own, as two do a float2.
  Index fields = 1;
  /// An output that only `Problem::check` reads. `compute` and the library do not give it.
  bool only_for_check = false;
};

/// Work in which each stage needs all of the one before. Its kernels get the whole domain, and
/// every pointer is to the start of its buffer. They go through the steps with
/// `Chunk::for_each_step`. On the CPU they hand each stage to the threads with `Chunk::stage`, and
/// on the GPU they launch it.
struct Stages {
  /// After each step, the output takes the place of the input, which itself stays as it was.
  struct Swap {
    std::string input;
    std::string output;
  };
  /// How often the stages repeat.
  Index steps = 1;
  std::vector<Swap> swaps;
};

/// An output passes if |output - reference| <= roundings * u * magnitude + absolute, where u is the
/// unit roundoff (2^-24 or 2^-53). The magnitude is |reference| unless the workload has a
/// `magnitude` loop.
struct ErrorBound {
  double roundings = 0;
  double absolute = 0;
  /// No operation rounds when the inputs are small integers, so `verify` may demand equality on
  /// them.
  bool exact_on_integers = false;
  /// The magnitude is the largest |reference| in the output. For uncuttable work that mixes all its
  /// inputs.
  bool against_largest = false;
  /// The reference rounds as the kernels do. For integer outputs that depend on every rounding.
  bool in_working_precision = false;
  /// What intermediate results that underflow can add to the error. `compute` does not allow it,
  /// since its user can rescale the data.
  double underflow = 0;
};

/// A number that kernels read by name.
struct Value {
  std::string name;
  double number = 0;
};

/// How a comparison in a user's own file makes its inputs and judges its outputs. compare.hpp fills
/// it in.
struct OwnRules {
  /// Changes the generated inputs. May be null.
  void (*fill)(const Chunk& inputs) = nullptr;
  /// Whether the outputs are right. Null: they are compared with the reference's.
  bool (*accepts)(const Chunk& got, const Pointers& reference, const Pointers& originals) = nullptr;
  bool has_tolerance = false;
  double relative = 0;
  double absolute = 0;
};

struct Problem {
  /// The work domain is the items 0 to `items` - 1.
  Index items = 0;
  double flops = 0;
  /// The inputs among them take the user's files in this order.
  std::vector<Buffer> buffers;
  ErrorBound error;
  /// Extents and constants for the kernels. The harness adds the parameters.
  std::vector<Value> values;
  /// Chunks begin at multiples of this.
  Index granule = 64;
  /// Chunks with fewer items than this make the kernels inefficient.
  Index tile_items = 1;
  /// Folds a later chunk's partial results, or its carry, into an earlier one's. Null: add them.
  void (*merge)(const Chunk& into, const Chunk& later) = nullptr;
  /// Why the domain cannot be cut into chunks. Empty: it can.
  std::string uncuttable;
  /// Items differ in cost, so threads take them in small pieces.
  bool uneven = false;
  /// Where the work depends on the data: counts it from the checked outputs of the whole domain.
  /// `flops` is then only a guess, for planning.
  double (*count_flops)(const Chunk& whole) = nullptr;

  /// The time depends on the inputs' values, so a prediction for a user's file is less sure.
  bool depends_on_values = false;
  /// The first CUDA variant can screen this problem on tensor cores. Only then does a prediction go
  /// by the times in which it did so.
  bool may_screen = false;
  /// Each item's outputs are a row of so many columns, which threads may divide as well as the
  /// items, so that each reads less. The loop and the SIMD kernels then write only from
  /// `Chunk::first_column` to before `Chunk::end_column`.
  Index shared_columns = 0;

  std::optional<Stages> stages;
  /// For generated inputs whose elements depend on each other. They hold their `Buffer::values`
  /// when it is called, which can serve as its random numbers. It writes through
  /// `Chunk::to_generate`.
  void (*generate)(const Chunk& inputs) = nullptr;
  /// Where several answers are right, it takes the place of the reference and of `error`. It
  /// returns what is wrong, or nothing. `before` has the inputs, `after` the outputs, and both may
  /// use `Chunk::stage`.
  std::string (*check)(const Chunk& before, const Chunk& after) = nullptr;
  /// That check looks at only a part of the work.
  bool checks_a_sample = false;

  // The rest is only for a partial result in independent rows, such as the neighbours of each query
  // in `knn`. Other workloads leave it out.

  /// The partial results consist of this many independent rows, of which a costly check may take a
  /// sample. The loop then leaves out those that `Chunk::wants_row` does not name.
  Index partial_rows = 1;
  /// The loop and the SIMD kernels write only the rows from `Chunk::first_row` to before
  /// `Chunk::end_row`. With few items, threads then divide the rows, which leaves less to merge.
  bool threads_share_rows = false;
  /// Where several partial results are right, as with ties: replaces what the reference has in
  /// `expected` by what is in `got`, wherever that is as good. `got` has the inputs too; `expected`
  /// has the wider types.
  void (*reconcile)(const Chunk& got, const Chunk& expected) = nullptr;

  /// Only of a comparison in a user's own file, where it takes the place of `error`.
  std::optional<OwnRules> own;
};

}  // namespace breakeven
