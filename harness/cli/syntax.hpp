#pragma once

#include <CLI/CLI.hpp>

#include "harness/cli/options.hpp"

namespace breakeven {

/// Every command, with its options, their help and its examples.
void add_commands(CLI::App& app, Options& options);

}  // namespace breakeven
