#include "../sum/reduction_loop.hpp"
#include "dot.hpp"

namespace {
using namespace breakeven;
using reduction::Dot;

template <class T>
void loop(const Chunk& chunk) {
  reduction::loop<Dot, T>(chunk);
}

template <class T>
void magnitude(const Chunk& chunk) {
  reduction::loop<Dot, T>(chunk, true);
}

Problem plan(const Request& request) {
  return reduction::plan<Dot>(request, 2);
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "dot", .family = "reduction", .formula = "s = x[0] * y[0] + ... + x[n-1] * y[n-1]",
                   .parameters = {cuda_block()}, .plan = plan, .loop = BREAKEVEN_LOOP(loop),
                   .magnitude = BREAKEVEN_LOOP(magnitude), .min_inputs = 2, .max_inputs = 2)
