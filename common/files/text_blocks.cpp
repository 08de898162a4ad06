#include "common/files/text_blocks.hpp"

#include <breakeven/errors.hpp>

#include <algorithm>

#include "common/files/encoding.hpp"
#include "common/quantities.hpp"

namespace breakeven {
namespace {

constexpr Index block_bytes = 256 * kibi;
constexpr Index most_row_bytes = 256 * mebi;

}  // namespace

TextBlocks::TextBlocks(Reader& reader) : reader_(reader) {
  if (is_utf16(reader.peek(4))) {
    text_ = reader.read_to_end();
    end_ = text_.size();
    at_end_ = true;
  }
  const auto has_enough = [&] {
    const auto lines = std::max(std::ranges::count(block(), '\n'), std::ranges::count(block(), '\r'));
    return lines >= (end_ < 16 * mebi ? 400 : 8) || std::ssize(text_) > most_row_bytes / 4;
  };
  while (!at_end_ && !has_enough()) extend(std::max(block_bytes, std::ssize(text_)));
  const std::string head = as_utf8(std::string(block()));
  text_.replace(0, end_, head);
  end_ = head.size();
}

void TextBlocks::extend(Index bytes) {
  for (const std::size_t before = end_; end_ == before && !at_end_; bytes = std::ssize(text_)) {
    if (std::ssize(text_) > most_row_bytes)
      throw UsageError("a row is longer than 256 MiB, or a quote in it is never closed");
    const std::size_t searched = text_.size();
    at_end_ = !reader_.append_to(text_, bytes) || reader_.peek(1).empty();
    // A carriage return at the very end may be half of a line break.
    std::string_view fresh = std::string_view(text_).substr(searched);
    if (fresh.ends_with('\r')) fresh.remove_suffix(1);
    if (const std::size_t last = fresh.find_last_of("\r\n"); last != std::string_view::npos)
      end_ = searched + last + 1;
    if (at_end_) end_ = text_.size();
  }
}

void TextBlocks::advance(std::size_t kept) {
  text_.erase(0, end_ - kept);
  end_ = kept;
  extend(std::max(block_bytes, static_cast<Index>(kept)));
}

}  // namespace breakeven
