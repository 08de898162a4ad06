#pragma once

#include "common/files/array.hpp"
#include "common/files/reader.hpp"

namespace breakeven {

/// A table of numbers in text, separated by commas, semicolons, tabs, bars or spaces, as f64 with a row
/// per line. A title, a header, comments, empty rows, columns of labels and an unnamed index are left out,
/// and the array's notes say so. Anything else that is no number is a UsageError with its line and column.
Array read_delimited(Reader& reader, const ReadOptions& options);

}  // namespace breakeven
