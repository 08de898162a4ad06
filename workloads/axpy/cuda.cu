#include <breakeven/cuda.cuh>

namespace {
using namespace breakeven;

// A thread updates `width` elements. 16-byte accesses keep enough bytes in flight to fill the memory bus.
template <class T, int width>
__global__ void axpy(T a, const T* __restrict__ x, T* __restrict__ y, Index n) {
  const Index first = cu::thread_index() * width;
  if (first + width <= n) {
    const auto xs = cu::load<width>(x + first);
    auto ys = cu::load<width>(y + first);
    for (int k = 0; k < width; ++k) ys.at[k] += a * xs.at[k];
    cu::store(y + first, ys);
  } else {
    for (Index i = first; i < n; ++i) y[i] += a * x[i];
  }
}

template <class T>
void launch(const Chunk& chunk) {
  const T* x = chunk.in<T>("x");
  T* y = chunk.out<T>("y");
  const bool wide = cu::aligned_to_16(x, y);
  const auto kernel = wide ? axpy<T, cu::widest<T>> : axpy<T, 1>;
  const unsigned block = cu::block_size(chunk);
  const unsigned blocks = cu::blocks_for(chunk.items, block * (wide ? cu::widest<T> : 1));
  kernel<<<blocks, block, 0, cu::stream(chunk)>>>(chunk.value<T>("a"), x, y, chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"vectorised", BREAKEVEN_REALS(launch)})
