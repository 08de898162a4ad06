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

struct Crossover : Finding {
  /// At each duel's size.
  std::vector<Winner> winners;
  /// The duels from `first_win` to `last_win` are the GPU's run of wins that the outcome speaks of.
  std::size_t first_win = 0;
  std::size_t last_win = 0;
  /// Before that run, the two sides win in turns.
  bool alternates = false;
};

Winner winner_of(const Duel& duel);

/// How many of the largest sizes the GPU must win for a crossover. Our own sizes double and can be refined,
/// so they must be two. A user's table may have only a few, far apart, and then one clear win is enough.
enum class LastWins : std::uint8_t { two, one_if_clear };

/// `duels` ascend by size. docs/method.md defines the outcomes.
Crossover find_crossover(const std::vector<Duel>& duels, LastWins needed = LastWins::two);

}  // namespace breakeven
