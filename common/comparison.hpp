// Comparison of outputs with a reference in higher precision.
#pragma once

#include <breakeven/problem.hpp>

#include <optional>

namespace breakeven {

struct Mismatch {
  std::string buffer;
  Index index = 0;
  long double got = 0;
  long double expected = 0;
  long double allowed = 0;
  /// The element still holds the poison.
  bool unwritten = false;
};

struct Comparison {
  Index compared = 0;
  Index wrong = 0;
  std::optional<Mismatch> first;
  /// |output - reference| / magnitude.
  double max_error = 0;
  double error_sum = 0;

  [[nodiscard]] bool passed() const { return wrong == 0; }
  void add(const Comparison& other);
  /// How many elements are wrong, and the first of them.
  [[nodiscard]] std::string text() const;
};

/// The type in which the reference for `type` is computed. Integers stay as they are.
Type wider(Type type);

/// A stretch of one output. `expected` and `magnitudes` have the type `wider(buffer.type)`.
struct Stretch {
  const Buffer* buffer = nullptr;
  Index first = 0;
  Index count = 0;
  const std::byte* expected = nullptr;
  const std::byte* magnitudes = nullptr;
};

/// Compares the stretch with the same elements of `output`, which is the whole buffer. Integers must be
/// equal. A NaN or an infinity passes only where the reference has the same; poison never does.
Comparison compare(const std::byte* output, const Stretch& stretch, const ErrorBound& bound);

/// Counts the elements in `first` to `first + count` that have the poison's bits.
Comparison find_poison(const std::byte* output, const Buffer& buffer, Index first, Index count);

}  // namespace breakeven
