#include "../sum/reduction_loop.hpp"
#include "minmax.hpp"

namespace {
using namespace breakeven;
using reduction::MinMax;

template <class T>
void loop(const Chunk& chunk) {
  reduction::loop<MinMax, T>(chunk);
}

void merge(const Chunk& into, const Chunk& later) {
  with_type(into.problem->buffers[0].type, [&]<class T>(T) {
    T* range = into.out<T>("result");
    const T* more = later.out<T>("result");
    if (more[0] < range[0]) range[0] = more[0];
    if (more[1] > range[1]) range[1] = more[1];
  });
}

Problem plan(const Request& request) {
  Problem problem = reduction::plan<MinMax>(request, 2);
  // Long tails: among many uniform f32 values, the extremes would occur again and again, and hide a dropped
  // chunk.
  problem.buffers[0].values = {-1, 1, [](Index /*index*/, double u) { return u / (1.0000001 - u * u); }};
  problem.error = {};
  problem.merge = merge;
  return problem;
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "minmax", .family = "reduction", .formula = "the least and the greatest x[i]",
                   .parameters = {cuda_block()}, .plan = plan, .loop = BREAKEVEN_LOOP(loop))
