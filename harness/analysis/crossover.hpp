// From the samples of both sides at several sizes to who wins where.
#pragma once

#include "common/results.hpp"

namespace breakeven {

/// The samples of each series that may stand for its side at one size. Neither side is empty.
struct Duel {
  double size = 0;
  std::vector<std::vector<double>> cpu;
  std::vector<std::vector<double>> gpu;
};

enum class Winner : std::uint8_t { cpu, tie, gpu };

struct Crossover {
  Outcome outcome = Outcome::undecided;
  /// For a crossover, and for where a window opens.
  std::optional<double> size;
  std::optional<double> low;
  std::optional<double> high;
  /// At each duel's size.
  std::vector<Winner> winners;
  /// The duels from `first_win` to `last_win` are the GPU's run of wins that the outcome speaks of.
  std::size_t first_win = 0;
  std::size_t last_win = 0;
};

/// `duels` ascend by size. A side wins a size if it is ahead in 97.5% of the bootstrap's resamples and by 2%
/// or more. A crossover needs the GPU to win the last two sizes or more.
Crossover find_crossover(const std::vector<Duel>& duels);

}  // namespace breakeven
