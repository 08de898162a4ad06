// y[i] = x[i] + i, with the fault that the parameter names.
#pragma once

#include <breakeven/element.hpp>

#include <cmath>

namespace breakeven::faulty {

enum class Fault : int {
  none,
  nothing,
  last,
  nan,
  offset,
  crash,
  hang,
  error,
  slow_plan,
  narrow,
  overlap,
  input,
  stream,
  stray,
  tail
};

inline constexpr Index block = 256;

/// `i` counts from the chunk's start, `global` from the domain's.
template <class T>
BREAKEVEN_HOST_DEVICE void element(Fault fault, const T* x, T* y, Index i, Index global, Index n) {
  if (fault == Fault::nothing || (fault == Fault::last && global == n - 1)) return;
  if (fault == Fault::tail && global >= n / 8 * 8) return;
  y[i] = x[i] + static_cast<T>(fault == Fault::offset ? global % block : global);
  if (fault == Fault::nan && global == 77) y[i] = NAN;
  if (fault == Fault::narrow && global + 1 < n) y[i] += x[i + 1];
  if (fault == Fault::overlap && global > 0 && i == 0) y[-1] = 0;
  if (fault == Fault::input) const_cast<T*>(x)[i] = 0;
}

}  // namespace breakeven::faulty
