#pragma once

#include <breakeven/element.hpp>

namespace breakeven::sum {

/// The CUDA kernel launches at most this many blocks, and each leaves its sum in scratch memory.
inline constexpr Index max_blocks = 8192;

}  // namespace breakeven::sum
