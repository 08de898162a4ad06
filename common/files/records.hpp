// The syntax of delimited text: lines, separators, quotes and numbers.
#pragma once

#include <breakeven/element.hpp>

#include <optional>
#include <vector>

namespace breakeven {

struct Dialect {
  /// A space stands for any run of spaces and tabs.
  char separator = ',';
  bool decimal_comma = false;
  /// The first column holds labels, so a row such as "#ff0000,1,2" is data rather than a comment.
  bool has_labels = false;
};

/// Walks the rows of a text, passing over empty rows and comments.
class Records {
 public:
  Records(std::string_view text, Dialect dialect)
      : rest_(text), separator_(dialect.separator), has_labels_(dialect.has_labels) {}

  /// False at the end. Throws UsageError for a quote that is never closed.
  bool next();

  /// Without quotes and surrounding blanks. Empty cells at the end of the row are left out.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// From 1.
  [[nodiscard]] Index line() const { return line_; }
  /// Comments, and rows of separators alone, so far.
  [[nodiscard]] Index passed_over() const { return passed_over_; }
  /// The latest comment, without its mark.
  [[nodiscard]] std::string_view comment() const { return comment_; }

 private:
  [[nodiscard]] bool at_comment() const;
  void read_row();
  std::string_view read_cell();
  void skip_blanks();
  void end_line();

  std::string_view rest_;
  char separator_;
  bool has_labels_;
  std::string_view comment_;
  Index passed_over_ = 0;
  std::vector<std::string_view> cells_;
  Index line_ = 0;
  Index next_line_ = 1;
};

/// The whole cell as a number, which may be nan or inf.
std::optional<double> number_in(std::string_view cell, bool decimal_comma);

/// The dialect under which most of the first rows are numbers. Throws UsageError if "1,234" could be read two
/// ways.
Dialect detect_dialect(std::string_view text);

}  // namespace breakeven
