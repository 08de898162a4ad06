// A user's array, and the files that it comes from and goes to.
#pragma once

#include <breakeven/problem.hpp>

#include <span>

#include "common/files/file.hpp"

namespace breakeven {

struct ArrayView {
  Type type = Type::f64;
  Shape shape;
  std::span<const std::byte> bytes;
  /// The last axis holds the real and the imaginary part.
  bool complex = false;
};

/// Elements in C order and this machine's byte order. The shape has at least one axis, and no extent of zero.
struct Array {
  Type type = Type::f64;
  Shape shape;
  std::vector<std::byte> bytes;
  /// The file's own name for its type, such as "float32" or "text".
  std::string stored_as;
  /// The names of the columns, if the file has a header.
  std::vector<std::string> names;
  /// What the reader left out or assumed.
  std::vector<std::string> notes;
  /// The last axis holds the real and the imaginary part.
  bool complex = false;
};

/// A .npy file, known by its contents, or else delimited text. `columns` is the value of --columns.
/// Throws UsageError with the file's name and the cause.
Array read_array(const std::filesystem::path& path, std::string_view columns = {});

/// The column numbers that a value of --columns such as "0-3,7,width" selects.
std::vector<Index> select_columns(std::string_view columns, Index count,
                                  const std::vector<std::string>& names);

/// CSV without a header, with the fewest digits that read back as the same number. A row per entry of the
/// first axis; several arrays stand side by side.
void write_csv(std::span<const ArrayView> arrays, const Sink& sink);

}  // namespace breakeven
