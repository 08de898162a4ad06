#include "harness/cli/budget.hpp"

#include <algorithm>
#include <numeric>

namespace breakeven {

Share share_of(std::span<const double> weights, std::size_t number, double whole_s, double left_s) {
  constexpr double for_saving = 0.03;
  constexpr double kept = 0.85;
  const auto weight_from = [&](std::size_t first) {
    const std::span<const double> rest = weights.subspan(first);
    return std::accumulate(rest.begin(), rest.end(), 0.0);
  };
  const double own_s = (1 - for_saving) * left_s * weights[number] / weight_from(number);
  const double later_s = kept * whole_s * weight_from(number + 1) / weight_from(0);
  return {own_s, std::max(0.0, (1 - for_saving) * left_s - own_s - later_s)};
}

}  // namespace breakeven
