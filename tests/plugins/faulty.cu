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

__global__ void busy_for_10_ms() {
  const long long start = clock64();
  while (clock64() - start < 20000000) {
  }
}

// Nothing ever waits for it.
struct OwnStream {
  OwnStream() { cu::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); }
  ~OwnStream() { cudaStreamDestroy(stream); }
  cudaStream_t stream = nullptr;
};

template <class T>
void launch(const Chunk& chunk, Fault fault) {
  if (fault == Fault::stray) busy_for_10_ms<<<1, 1, 0, chunk.state<OwnStream>().stream>>>();
  cudaStream_t stream = fault == Fault::stream ? nullptr : cu::stream(chunk);
  // No GPU has blocks of this size, so the launch fails but leaves the context usable.
  const unsigned block = fault == Fault::error ? 4096 : faulty::block;
  kernel<<<cu::blocks_for(chunk.items, block), block, 0, stream>>>(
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
