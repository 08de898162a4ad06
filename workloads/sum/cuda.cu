#include "reduction_cuda.cuh"

namespace {
using namespace breakeven;

template <class T>
void tuned(const Chunk& chunk) {
  reduction::launch_tuned<reduction::Sum, T>(chunk);
}

}  // namespace

BREAKEVEN_VARIANTS({"tuned", BREAKEVEN_REALS(tuned)})
