// Where the search for a series' tuning starts, and which steps it may take.
#pragma once

#include "harness/measure/contender.hpp"
#include "harness/measure/search.hpp"

namespace breakeven {

struct SearchSpace {
  std::vector<Tuning> starts;
  std::vector<Move> moves;
};

/// What other series have shown at this size, and this one at the last.
struct Hints {
  std::optional<Tuning> at_last_size;
  /// What `gpu/streams` and `cpu/threads` chose.
  std::optional<Tuning> streams;
  std::optional<Tuning> threads;
  /// The best times so far, from host to host. Zero: not known.
  double cpu_s = 0;
  double gpu_s = 0;
};

/// The first start is a rule of thumb that serves without any search.
SearchSpace search_space(const Contender& contender, const Workspace& workspace, const HostInfo& host,
                         const Hints& hints = {});

}  // namespace breakeven
