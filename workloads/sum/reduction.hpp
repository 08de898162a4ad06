// What the reductions share. Each is a policy, written once for scalars, SIMD batches and CUDA threads:
//
//   State<V>   a running result that starts as the identity, with `join(other)`, and `add(x, y)` for an
//              element of each input
//   inputs     how many there are of "x" and "y"
//   fields     how many values there are in the array `State::at`
#pragma once

#include <breakeven/chunk.hpp>

namespace breakeven::reduction {

/// The CUDA kernel launches at most this many blocks, and each leaves its result in scratch memory.
inline constexpr Index max_blocks = 8192;

template <class Policy, class T>
struct Arrays {
  explicit Arrays(const Chunk& chunk)
      : x(chunk.in<T>("x")), y(Policy::inputs == 2 ? chunk.in<T>("y") : x), result(chunk.out<T>("result")) {}
  const T* x;
  const T* y;
  T* result;
};

struct Sum {
  static constexpr int inputs = 1;
  static constexpr int fields = 1;
  template <class V>
  struct State {
    V at[1] = {V(0)};
    BREAKEVEN_HOST_DEVICE void add(V x, V /*y*/) { at[0] = at[0] + x; }
    BREAKEVEN_HOST_DEVICE void join(const State& other) { at[0] = at[0] + other.at[0]; }
  };
};

}  // namespace breakeven::reduction
