#pragma once

#include "common/files/reader.hpp"

namespace breakeven {

/// A text file in blocks of whole lines, so that it is never held whole. UTF-16 is the exception.
class TextBlocks {
 public:
  /// Reads the first block, which is in UTF-8 and has the first 200 lines unless they are very long.
  explicit TextBlocks(Reader& reader);

  [[nodiscard]] std::string_view block() const { return std::string_view(text_).substr(0, end_); }
  [[nodiscard]] bool is_last() const { return at_end_; }
  /// Reads on. The block's last `kept` bytes begin the next. Throws UsageError for a row of over 256 MiB.
  void advance(std::size_t kept = 0);

 private:
  /// Reads at least this much more, and until a line ends.
  void extend(Index bytes);

  Reader& reader_;
  std::string text_;
  std::size_t end_ = 0;
  bool at_end_ = false;
};

}  // namespace breakeven
