#pragma once

#include <breakeven/element.hpp>

namespace breakeven::reduction {

struct Dot {
  static constexpr int inputs = 2;
  static constexpr int fields = 1;
  template <class V>
  struct State {
    V at[1] = {V(0)};
    BREAKEVEN_HOST_DEVICE void add(V x, V y) { at[0] = multiply_add(x, y, at[0]); }
    BREAKEVEN_HOST_DEVICE void join(const State& other) { at[0] = at[0] + other.at[0]; }
  };
};

}  // namespace breakeven::reduction
