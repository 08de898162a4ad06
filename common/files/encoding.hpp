#pragma once

#include <string>

namespace breakeven {

/// Text without its byte-order mark, and UTF-16 as UTF-8. Other encodings pass unchanged, which leaves their
/// digits and separators readable. Throws UsageError for broken UTF-16.
std::string as_utf8(std::string bytes);

}  // namespace breakeven
