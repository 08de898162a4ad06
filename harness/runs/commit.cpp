#include "harness/runs/commit.hpp"

#include "commit_name.hpp"

namespace breakeven {

const char* commit() {
  return BREAKEVEN_COMMIT;
}

}  // namespace breakeven
