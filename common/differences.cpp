#include "common/differences.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <tuple>

#include "common/text.hpp"

namespace breakeven {
namespace {

// The number's position among all those of its type, with zero at zero.
template <class T, class Bits>
long double rank_of(long double number) {
  const auto rank = static_cast<long double>(std::bit_cast<Bits>(std::abs(static_cast<T>(number))));
  return number < 0 ? -rank : rank;
}

long double distance_of(const Mismatch& mismatch) {
  const long double distance = std::abs(mismatch.got - mismatch.expected);
  return std::isnan(distance) ? HUGE_VALL : distance;
}

bool comes_before(const Mismatch& a, const Mismatch& b) {
  return std::tie(a.buffer, a.index) < std::tie(b.buffer, b.index);
}

std::string value_text(long double number, Type type) {
  if (is_integer(type) && number == std::floor(number)) return fmt::format("{:.0f}", number);
  return fmt::format("{:.{}g}", number, type == Type::f32 ? 9 : 17);
}

std::string mismatch_text(const Mismatch& mismatch) {
  const std::string place = fmt::format("{}[{}]", mismatch.buffer, mismatch.index);
  if (mismatch.unwritten) return place + ", which was never written";
  std::vector<std::string> details;
  const long double ulps = ulps_between(mismatch.got, mismatch.expected, mismatch.type);
  if (!is_integer(mismatch.type) && std::isfinite(ulps)) {
    const std::string count =
        ulps < 1e18 ? grouped_digits(static_cast<Index>(ulps)) : fmt::format("{:.2g}", ulps);
    details.push_back(count + (ulps == 1 ? " ULP apart" : " ULPs apart"));
  }
  if (mismatch.allowed > 0) details.push_back(fmt::format("allowed error {:.2g}", mismatch.allowed));
  return fmt::format("{} = {}, where the reference has {}{}", place, value_text(mismatch.got, mismatch.type),
                     value_text(mismatch.expected, mismatch.type),
                     details.empty() ? "" : " (" + join(details) + ")");
}

// Where the wrong elements lie. A few of them may be right by chance.
std::string place_text(const Comparison& result, const Mismatch& first, const Mismatch& last) {
  if (first.buffer != last.buffer || first.length == 1) return "";
  if (result.wrong == first.length) return "all of them";
  if (first.length < 8 || 10 * result.wrong < 9 * (last.index + 1 - first.index)) return "";
  const Index rest = first.length - first.index;
  if (first.index > 0 && 10 * result.wrong >= 9 * rest) {
    if (first.index >= 32 && first.index % 32 == 0 && rest > first.index) {
      return fmt::format("all past the first {}, as when a kernel ignores the offset of its block or chunk",
                         grouped_digits(first.index));
    }
    if (rest <= first.index) {
      return fmt::format("only the tail, the last {}, as when a count of blocks or vectors is rounded down",
                         grouped_digits(rest));
    }
  }
  if (first.index == 0 && 2 * last.index < first.length)
    return fmt::format("only the head, the first {}", grouped_digits(last.index + 1));
  return "";
}

}  // namespace

long double ulps_between(long double a, long double b, Type type) {
  if (std::isnan(a) || std::isnan(b)) return HUGE_VALL;
  if (is_integer(type)) return std::abs(a - b);
  const auto rank = type == Type::f32 ? rank_of<float, std::uint32_t> : rank_of<double, std::uint64_t>;
  return std::abs(rank(a) - rank(b));
}

bool tells_more(std::string_view text, std::string_view other) {
  const auto names_a_part = [](std::string_view account) {
    return account.find("pattern is: only the") != std::string_view::npos ||
           account.find("pattern is: all past") != std::string_view::npos;
  };
  return names_a_part(text) && !names_a_part(other);
}

void Comparison::note(const Mismatch& mismatch) {
  if (first && first->got != mismatch.got) all_alike = false;
  if (!first || comes_before(mismatch, *first)) first = mismatch;
  if (!last || comes_before(*last, mismatch)) last = mismatch;
  if (!mismatch.unwritten && (!worst || distance_of(mismatch) > distance_of(*worst))) worst = mismatch;
}

void Comparison::add(const Mismatch& mismatch) {
  ++wrong;
  unwritten += mismatch.unwritten ? 1 : 0;
  note(mismatch);
}

void Comparison::add(const Comparison& other) {
  compared += other.compared;
  wrong += other.wrong;
  unwritten += other.unwritten;
  all_alike = all_alike && other.all_alike;
  max_error = std::max(max_error, other.max_error);
  error_sum += other.error_sum;
  for (const auto* mismatch : {&other.first, &other.worst, &other.last}) {
    if (*mismatch) note(**mismatch);
  }
}

std::string Comparison::text() const {
  if (!first || !last) return fmt::format("all {} checked values are right", grouped_digits(compared));
  std::string account =
      fmt::format("{} of {} checked values {} wrong; the first is {}", grouped_digits(wrong),
                  grouped_digits(compared), wrong == 1 ? "is" : "are", mismatch_text(*first));
  if (worst && comes_before(*first, *worst)) account += "; the worst is " + mismatch_text(*worst);
  std::vector<std::string> patterns;
  if (const std::string place = place_text(*this, *first, *last); !place.empty()) patterns.push_back(place);
  if (wrong > 1 && unwritten == wrong) {
    patterns.emplace_back("never written");
  } else if (wrong > 1 && all_alike) {
    patterns.push_back(fmt::format("each is {}{}", value_text(first->got, first->type),
                                   std::isinf(first->got) ? "" : ", as if never written"));
  }
  return patterns.empty() ? account : account + ". The pattern is: " + join(patterns, "; ");
}

}  // namespace breakeven
