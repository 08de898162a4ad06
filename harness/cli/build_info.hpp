#pragma once

#include <map>
#include <string>

namespace breakeven {

std::string version();

/// Compilers, build type and library versions.
std::map<std::string, std::string> build_info();

/// Why this build's times should not be trusted; empty for an optimised one.
std::string build_warning();

}  // namespace breakeven
