#pragma once

#include "common/files/records.hpp"

namespace breakeven {

/// The dialect under which most of the first rows are numbers. Throws UsageError if "1,234" could be read two
/// ways and `decimal` does not say which.
Dialect detect_dialect(std::string_view text, Decimal decimal);

}  // namespace breakeven
