#include "common/language.hpp"

#include <breakeven/errors.hpp>

#include <map>
#include <optional>
#include <utility>

#include "common/text.hpp"

namespace breakeven {
namespace {

thread_local Language current_language = Language::en;

constexpr std::string_view chinese_po =
#include "zh_po.inc"
    ;

// The part of the PO format that the catalogue uses: each string on one line, and no escapes.
const std::map<std::string, std::string, std::less<>>& chinese() {
  static const auto catalogue = [] {
    std::map<std::string, std::string, std::less<>> entries;
    std::string key;
    for (const std::string& line : split(chinese_po, '\n')) {
      const std::size_t open = line.find('"') + 1;
      const std::string text = line.substr(open, line.rfind('"') - open);
      if (line.starts_with("msgid ")) key = text;
      if (line.starts_with("msgstr ") && !key.empty()) entries[key] = text;
    }
    return entries;
  }();
  return catalogue;
}

// What stands in `text` where `message` has its braces.
std::optional<std::vector<std::string_view>> values_in(std::string_view text, std::string_view message) {
  std::vector<std::string_view> values;
  std::size_t open = message.find('{');
  if (open == std::string_view::npos || !text.starts_with(message.substr(0, open))) return std::nullopt;
  text.remove_prefix(open);
  while (open != std::string_view::npos) {
    message.remove_prefix(message.find('}', open) + 1);
    open = message.find('{');
    const std::string_view fixed = message.substr(0, open);
    const bool is_last = open == std::string_view::npos;
    if (is_last && !text.ends_with(fixed)) return std::nullopt;
    const std::size_t end = is_last ? text.size() - fixed.size() : text.find(fixed);
    if (end == std::string_view::npos) return std::nullopt;
    values.push_back(text.substr(0, end));
    text.remove_prefix(end + fixed.size());
  }
  return values;
}

std::string joined_by(std::string_view message, const std::vector<std::string>& parts) {
  const std::string separator = tr(message, "", "");
  std::string text;
  for (const std::string& part : parts) {
    if (!part.empty()) text += (text.empty() ? "" : separator) + part;
  }
  return text;
}

}  // namespace

Language parse_language(std::string_view text) {
  if (text.empty() || text == "en") return Language::en;
  if (text == "zh" || text == "zh-CN" || text == "zh_CN") return Language::zh;
  throw UsageError("--lang: " + unknown_name("language", text, {"en", "zh"}));
}

Speaking::Speaking(Language language) : before_(std::exchange(current_language, language)) {}

Speaking::~Speaking() {
  current_language = before_;
}

Language Speaking::now() {
  return current_language;
}

std::string_view translated(std::string_view english) {
  if (current_language == Language::en) return english;
  const auto found = chinese().find(english);
  return found == chinese().end() ? english : found->second;
}

std::string retranslated(std::string_view english) {
  // A message with fewer words of its own would match text that did not come from it.
  constexpr std::size_t least_fixed_bytes = 14;
  if (current_language == Language::en || chinese().contains(english))
    return std::string(translated(english));
  std::string best(english);
  std::size_t most_fixed_bytes = least_fixed_bytes - 1;
  for (const auto& [message, translation] : chinese()) {
    const auto values = values_in(english, message);
    if (!values) continue;
    std::size_t fixed_bytes = english.size();
    for (const std::string_view value : *values) fixed_bytes -= value.size();
    if (fixed_bytes <= most_fixed_bytes) continue;
    most_fixed_bytes = fixed_bytes;
    best.clear();
    for (std::size_t at = 0; at < translation.size(); ++at) {
      if (translation[at] != '{') {
        best += translation[at];
        continue;
      }
      const std::string_view value = values->at(std::stoul(translation.substr(at + 1)));
      // A reason may hold another.
      best += value.size() < 300 ? retranslated(value) : std::string(value);
      at = translation.find('}', at);
    }
  }
  return best;
}

std::string sentences(const std::vector<std::string>& parts) {
  return joined_by("{} {}", parts);
}

std::string listed(const std::vector<std::string>& parts) {
  return joined_by("{}, {}", parts);
}

}  // namespace breakeven
