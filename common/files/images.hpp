// PNG through libpng, and JPEG through libjpeg-turbo.
#pragma once

#include "common/files/array.hpp"

namespace breakeven {

bool is_png(std::string_view start);
bool is_jpeg(std::string_view start);

/// Rows of grey levels as they are stored: 0 to 255, or to 65535 from a 16-bit PNG. Colour becomes its luma,
/// 0.299 R + 0.587 G + 0.114 B rounded, and transparency is left out. Throws UsageError.
Array read_png(std::string_view bytes, const ReadOptions& options);
Array read_jpeg(std::string_view bytes, const ReadOptions& options);

/// A matrix as 8-bit grey levels, rounded. Throws UsageError if a value lies outside 0 to 255.
void write_png(const ArrayView& array, const Sink& sink);

}  // namespace breakeven
