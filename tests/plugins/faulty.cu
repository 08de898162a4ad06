#include <breakeven/cuda.cuh>

#include "faulty.hpp"

namespace {
using namespace breakeven;
using faulty::Fault;

template <class T>
__global__ void kernel(Fault fault, const T* x, T* y, Index begin, Index items, Index n) {
  const Index i = cu::thread_index();
  // A trap leaves a sticky error, as a wild address does.
  if (fault == Fault::crash) __trap();
  if (i < items) faulty::element(fault, x, y, i, begin + i, n);
}

template <class T>
void launch(const Chunk& chunk, Fault fault) {
  // No GPU has blocks of this size, so the launch fails but leaves the context usable.
  const unsigned block = fault == Fault::error ? 4096 : faulty::block;
  kernel<<<cu::blocks_for(chunk.items, block), block, 0, cu::stream(chunk)>>>(
      fault, chunk.in<T>("x"), chunk.out<T>("y"), chunk.begin, chunk.items, chunk.problem->items);
}

template <class T>
void right(const Chunk& chunk) {
  launch<T>(chunk, Fault::none);
}

template <class T>
void as_asked(const Chunk& chunk) {
  launch<T>(chunk, static_cast<Fault>(chunk.value<int>("fault")));
}

}  // namespace

BREAKEVEN_VARIANTS({"faulty", BREAKEVEN_REALS(as_asked)}, {"right", BREAKEVEN_REALS(right)})
