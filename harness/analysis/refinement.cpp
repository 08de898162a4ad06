#include "harness/analysis/refinement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace breakeven {

std::vector<Index> sizes_around_crossings(const Rows& rows, std::size_t most) {
  constexpr double reach = 1.42;
  std::vector<Index> sizes;
  for (const Scenario* scenario : {&end_to_end(), &from_pinned(), &resident_data(), &kernel_only()}) {
    const std::optional<double> crossing =
        find_crossover(rows.duels(scenario->rivals, scenario->allows)).size;
    if (!crossing) continue;
    std::vector<Index> more;
    for (auto size =
             static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max(1.0, *crossing / reach))));
         static_cast<double>(size) <= *crossing * reach;
         size +=
         std::max<Index>(1, static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(size)) / 4))) {
      const bool is_new = rows.at(size).empty() && std::find(sizes.begin(), sizes.end(), size) == sizes.end();
      if (is_new && static_cast<double>(size) * reach >= *crossing && size > rows.sizes().front() &&
          size < rows.sizes().back())
        more.push_back(size);
    }
    if (sizes.size() + more.size() <= most) sizes.insert(sizes.end(), more.begin(), more.end());
  }
  return sizes;
}

}  // namespace breakeven
