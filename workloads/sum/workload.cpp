#include "reduction_loop.hpp"

namespace {
using namespace breakeven;
using reduction::Sum;

template <class T>
void loop(const Chunk& chunk) {
  reduction::loop<Sum, T>(chunk);
}

template <class T>
void magnitude(const Chunk& chunk) {
  reduction::loop<Sum, T>(chunk, true);
}

Problem plan(const Request& request) {
  return reduction::plan<Sum>(request, 1);
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "sum", .family = "reduction", .formula = "s = x[0] + x[1] + ... + x[n-1]",
                   .stands_for_family = true, .parameters = {cuda_block()}, .plan = plan,
                   .loop = BREAKEVEN_LOOP(loop), .magnitude = BREAKEVEN_LOOP(magnitude))
