#pragma once

#include <string>

namespace breakeven {

/// By the byte-order mark, or by the zero bytes of two leading ASCII characters.
bool is_utf16(std::string_view start);

/// Text without its byte-order mark, as UTF-8. A line that is neither that nor UTF-16 is taken for GBK, or
/// failing that for Windows-1252. Digits and separators are the same in all of those. Throws UsageError for
/// broken UTF-16.
std::string as_utf8(std::string bytes);

}  // namespace breakeven
