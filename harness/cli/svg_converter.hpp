#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace breakeven {

/// Writes each SVG file beside itself in each of `formats`: "pdf", or "png" at 300 dpi. False if librsvg's
/// rsvg-convert, which does it, is not installed. Throws if it fails.
bool convert_figures(const std::vector<std::filesystem::path>& figures,
                     const std::vector<std::string>& formats);

}  // namespace breakeven
