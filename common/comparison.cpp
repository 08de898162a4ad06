#include "common/comparison.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace breakeven {
namespace {

template <class T>
bool is_poison(T value) {
  if constexpr (std::is_same_v<T, float>) return std::bit_cast<std::int32_t>(value) == -1;
  if constexpr (std::is_same_v<T, double>) return std::bit_cast<std::int64_t>(value) == -1;
  return value == static_cast<T>(-1);
}

template <class T>
void count_wrong(Comparison& result, const Buffer& buffer, Index index, T got, long double expected,
                 long double allowed) {
  result.add({.buffer = buffer.name,
              .length = buffer.count,
              .type = buffer.type,
              .index = index,
              .got = static_cast<long double>(got),
              .expected = expected,
              .allowed = allowed,
              .unwritten = is_poison(got)});
}

template <class T, class Wide>
Comparison compare_reals(const T* output, const Stretch& stretch, const ErrorBound& bound) {
  const auto* expected = reinterpret_cast<const Wide*>(stretch.expected);
  const auto* magnitudes = reinterpret_cast<const Wide*>(stretch.magnitudes);
  const Wide relative = bound.roundings * std::numeric_limits<T>::epsilon() / 2;
  // A result that underflows is rounded to a multiple of the smallest number, not relative to its size.
  const Wide absolute = bound.absolute + Wide{bound.roundings} * std::numeric_limits<T>::denorm_min();
  Wide largest = 0;
  for (Index i = 0; bound.against_largest && i < stretch.count; ++i)
    largest = std::max(largest, std::abs(expected[i]));
  Comparison result{.compared = stretch.count};
  for (Index i = 0; i < stretch.count; ++i) {
    const T got = output[stretch.first + i];
    const Wide magnitude = std::max(std::abs(magnitudes[i]), largest);
    const Wide error = std::abs(got - expected[i]);
    const Wide allowed = relative * magnitude + absolute;
    if (error <= allowed && std::isfinite(got) && std::isfinite(expected[i])) {
      // Under a purely absolute bound, an error relative to a result near zero would mean nothing.
      const auto scaled = static_cast<double>(relative > 0 && magnitude > 0 ? error / magnitude : error);
      result.max_error = std::max(result.max_error, scaled);
      result.error_sum += scaled;
      continue;
    }
    const auto rounded = static_cast<T>(expected[i]);
    if (got == rounded || (std::isnan(rounded) && std::isnan(got) && !is_poison(got))) continue;
    count_wrong(result, *stretch.buffer, stretch.first + i, got, expected[i], allowed);
  }
  return result;
}

template <class T>
Comparison compare_integers(const T* output, const Stretch& stretch) {
  const auto* expected = reinterpret_cast<const T*>(stretch.expected);
  Comparison result{.compared = stretch.count};
  for (Index i = 0; i < stretch.count; ++i) {
    const T got = output[stretch.first + i];
    if (got != expected[i]) count_wrong(result, *stretch.buffer, stretch.first + i, got, expected[i], 0);
  }
  return result;
}

}  // namespace

Type wider(Type type) {
  if (type == Type::f32) return Type::f64;
  return type == Type::f64 ? Type::extended : type;
}

Comparison compare(const std::byte* output, const Stretch& stretch, const ErrorBound& bound) {
  return with_type(stretch.buffer->type, [&]<class T>(T) {
    const auto* elements = reinterpret_cast<const T*>(output);
    if constexpr (std::is_integral_v<T>) {
      return compare_integers(elements, stretch);
    } else {
      return compare_reals<T, std::conditional_t<std::is_same_v<T, float>, double, long double>>(
          elements, stretch, bound);
    }
  });
}

Comparison find_poison(const std::byte* output, const Buffer& buffer, Index first, Index count) {
  return with_type(buffer.type, [&]<class T>(T) {
    const auto* elements = reinterpret_cast<const T*>(output);
    Comparison result{.compared = count};
    for (Index i = first; i < first + count; ++i) {
      if (is_poison(elements[i])) count_wrong(result, buffer, i, elements[i], 0, 0);
    }
    return result;
  });
}

}  // namespace breakeven
