#pragma once

#include <breakeven/element.hpp>

namespace breakeven::reduction {

/// A comparison with NaN is false, so a NaN is passed over, as fmin and fmax do. With nothing else, the
/// result is the identity: infinity and minus infinity.
struct MinMax {
  static constexpr int inputs = 1;
  static constexpr int fields = 2;
  template <class V>
  struct State {
    V at[2] = {V(INFINITY), V(-INFINITY)};

    BREAKEVEN_HOST_DEVICE void add(V x, V /*y*/) { take(x, x); }
    BREAKEVEN_HOST_DEVICE void join(const State& other) { take(other.at[0], other.at[1]); }

    BREAKEVEN_HOST_DEVICE void take(V least, V most) {
      if constexpr (std::is_arithmetic_v<V>) {
        at[0] = least < at[0] ? least : at[0];
        at[1] = most > at[1] ? most : at[1];
      } else {
        // xsimd's min and max treat NaN differently from one instruction set and version to the next.
        at[0] = select(least < at[0], least, at[0]);
        at[1] = select(most > at[1], most, at[1]);
      }
    }
  };
};

}  // namespace breakeven::reduction
