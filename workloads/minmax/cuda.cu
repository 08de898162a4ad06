#include "../sum/reduction_cuda.cuh"
#include "minmax.hpp"

namespace {
using namespace breakeven;

template <class T>
void tuned(const Chunk& chunk) {
  reduction::launch_tuned<reduction::MinMax, T>(chunk);
}

}  // namespace

BREAKEVEN_VARIANTS({"tuned", BREAKEVEN_REALS(tuned)})
