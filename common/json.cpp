#include "common/json.hpp"

#include <fmt/format.h>

namespace breakeven::json {
namespace {

// Before anything is built, since copying or printing a value takes stack for each level.
bool is_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= most_depth; ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string && c == '\\') ++at;
    if (!in_string && (c == '[' || c == '{')) ++depth;
    if (!in_string && (c == ']' || c == '}') && --depth < 0) break;
  }
  return depth > most_depth;
}

}  // namespace

Parsed parse(std::string_view text) {
  if (is_too_deep(text))
    throw UsageError(
        fmt::format("its JSON is nested more than {} deep, the most that can be read", most_depth));
  try {
    return Parsed::parse(text);
  } catch (const Parsed::parse_error& error) {
    if (error.byte >= text.size()) throw UsageError("the file is cut short");
    throw UsageError(fmt::format("this is not JSON in UTF-8 (byte {})", error.byte));
  } catch (const Parsed::exception&) {
    throw UsageError("the file holds a number that is out of range");
  }
}

}  // namespace breakeven::json
