#include <breakeven/cuda.cuh>

namespace {
using namespace breakeven;

// A thread updates `width` elements. 16-byte accesses keep enough bytes in flight to fill the memory bus.
template <class T, int width>
__global__ void axpy(T a, const T* __restrict__ x, T* __restrict__ y, Index n) {
  const Index first = cuda::thread_index() * width;
  if (first + width <= n) {
    const auto xs = cuda::load<width>(x + first);
    auto ys = cuda::load<width>(y + first);
    for (int k = 0; k < width; ++k) ys.at[k] += a * xs.at[k];
    cuda::store(y + first, ys);
  } else {
    for (Index i = first; i < n; ++i) y[i] += a * x[i];
  }
}

template <class T>
void launch(const Chunk& chunk) {
  const T* x = chunk.in<T>("x");
  T* y = chunk.out<T>("y");
  const bool wide = cuda::aligned_to_16(x, y);
  const auto kernel = wide ? axpy<T, cuda::widest<T>> : axpy<T, 1>;
  const unsigned block = cuda::block_size(chunk);
  const unsigned blocks = cuda::blocks_for(chunk.items, block * (wide ? cuda::widest<T> : 1));
  kernel<<<blocks, block, 0, cuda::stream(chunk)>>>(chunk.value<T>("a"), x, y, chunk.items);
}

}  // namespace

BREAKEVEN_VARIANTS({"vectorised", BREAKEVEN_REALS(launch)})
