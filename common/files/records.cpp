#include "common/files/records.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <algorithm>

#include "common/text.hpp"

namespace breakeven {
namespace {

constexpr Index rows_to_detect = 200;

bool ends_line(char c) {
  return c == '\n' || c == '\r';
}

// What the first rows look like under one separator.
struct Evidence {
  Index numbers = 0;
  bool splits_rows = false;
  /// Cells that hold another separator beside digits: a sign that the row was not really split.
  Index unsplit = 0;
  Index comma_numbers = 0;
  Index point_numbers = 0;
  /// Numbers with a comma that cannot be a thousands separator.
  Index surely_decimal = 0;
  std::string_view doubtful;
  Index doubtful_line = 0;
};

bool may_be_grouped(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0';
}

Evidence gather(std::string_view text, char separator) {
  Evidence evidence;
  Records records(text, {separator, false, true});
  for (Index row = 0; row < rows_to_detect && records.next(); ++row) {
    Index numbers = 0;
    for (const std::string_view cell : records.cells()) {
      if (number_in(cell, false)) {
        ++numbers;
        if (cell.find('.') != std::string_view::npos) ++evidence.point_numbers;
      } else if (number_in(cell, true)) {
        ++numbers;
        ++evidence.comma_numbers;
        if (!may_be_grouped(cell)) ++evidence.surely_decimal;
        evidence.doubtful = cell;
        evidence.doubtful_line = records.line();
      } else if (!cell.empty() && cell.find_first_not_of("0123456789+-.eE,;\t| ") == std::string_view::npos &&
                 cell.find_first_of(",;\t|") != std::string_view::npos) {
        ++evidence.unsplit;
      }
    }
    evidence.numbers += numbers;
    evidence.splits_rows = evidence.splits_rows || numbers > 1;
  }
  return evidence;
}

}  // namespace

bool Records::at_comment() const {
  if (rest_.starts_with("sep=") || rest_.starts_with('\x1a')) return true;
  if (!rest_.starts_with('#') && !rest_.starts_with('%') && !rest_.starts_with("//")) return false;
  const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
  const std::string_view word = line.substr(0, line.find_first_of(",;|\t "));
  // "#N/A" and its like are a spreadsheet's errors.
  if (word.size() > 2 && word[1] >= 'A' && word[1] <= 'Z' &&
      word.find_first_of("/!?") != std::string_view::npos)
    return false;
  if (!has_labels_ || word.size() == line.size() || line[word.size()] != separator_ ||
      word.find_first_not_of("#%/") == std::string_view::npos)
    return true;
  const std::string_view rest = trimmed(line.substr(word.size() + 1));
  const std::string_view second = trimmed(rest.substr(0, rest.find(separator_)));
  return !number_in(second, false) && !number_in(second, true);
}

bool Records::next() {
  while (!rest_.empty()) {
    line_ = next_line_;
    skip_blanks();
    if (at_comment()) {
      comment_ = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(comment_.size());
      comment_.remove_prefix(std::min(comment_.size(), comment_.find_first_not_of("#%/")));
      end_line();
      ++passed_over_;
      continue;
    }
    // This is how a missing value is written in a file of one column.
    const bool is_missing_value = rest_.starts_with("\"\"") && (rest_.size() == 2 || ends_line(rest_[2]));
    read_row();
    if (is_missing_value) cells_.assign(1, "");
    if (!cells_.empty()) return true;
  }
  return false;
}

void Records::read_row() {
  cells_.clear();
  for (;;) {
    cells_.push_back(read_cell());
    if (rest_.empty() || ends_line(rest_.front())) break;
    rest_.remove_prefix(1);
  }
  end_line();
  const bool has_separators = cells_.size() > 1;
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  if (cells_.empty() && has_separators) ++passed_over_;
}

std::string_view Records::read_cell() {
  skip_blanks();
  const bool quoted = rest_.starts_with('"');
  std::size_t end = 0;
  while (quoted && end < rest_.size() && rest_[end] == '"') {  // "" within quotes closes and opens again.
    end = rest_.find('"', end + 1);
    if (end++ == std::string_view::npos)
      throw UsageError(fmt::format("line {}: a quote is never closed", line_));
  }
  const std::size_t closed = end;
  const char other = separator_ == ' ' ? '\t' : separator_;
  while (end < rest_.size() && rest_[end] != separator_ && rest_[end] != other && !ends_line(rest_[end]))
    ++end;
  std::string_view cell = trimmed(rest_.substr(0, end));
  rest_.remove_prefix(end);
  if (!quoted) return cell;
  next_line_ += std::count(cell.begin(), cell.end(), '\n');
  return cell.size() == closed ? trimmed(cell.substr(1, closed - 2)) : cell;
}

void Records::skip_blanks() {
  while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) rest_.remove_prefix(1);
}

void Records::end_line() {
  const bool carriage_return = rest_.starts_with('\r');
  if (carriage_return) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++next_line_;
}

std::optional<double> number_in(std::string_view cell, bool decimal_comma) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  constexpr std::string_view minus_sign = "\xe2\x88\x92";
  while (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
  while (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
  const bool negative = cell.starts_with(minus_sign);
  if (negative || cell.starts_with('+')) {
    cell.remove_prefix(negative ? minus_sign.size() : 1);
    if (cell.starts_with('-')) return std::nullopt;
  }
  double number = 0;
  const char* end = cell.data() + cell.size();
  const fast_float::parse_options options{fast_float::chars_format::general, decimal_comma ? ',' : '.'};
  const auto result = fast_float::from_chars_advanced(cell.data(), end, number, options);
  // Versions of fast_float differ on whether 1e999 is an error; all give infinity.
  if (result.ptr != end || result.ec == std::errc::invalid_argument) return std::nullopt;
  return negative ? -number : number;
}

Dialect detect_dialect(std::string_view text) {
  char best = ',';
  std::optional<Evidence> chosen;
  std::string broken_quotes;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    Evidence evidence;
    try {
      evidence = gather(text, separator);
    } catch (const UsageError& error) {
      broken_quotes = error.what();  // They may yet pair up under another separator.
      continue;
    }
    // "1,5 2,5" splits at commas into 1, "5 2" and 5, so a separator must leave more numbers to win by count,
    // or as many and fewer cells that are neither numbers nor words.
    const auto rank = [](const Evidence& e) {
      return std::pair(e.numbers + e.comma_numbers - 2 * e.unsplit, -e.comma_numbers);
    };
    if (!chosen || rank(evidence) > rank(*chosen)) {
      chosen = evidence;
      best = separator;
    }
  }
  if (!broken_quotes.empty() && !(chosen && chosen->splits_rows)) throw UsageError(broken_quotes);
  if (!chosen || chosen->comma_numbers == 0) return {best, false};
  // Spreadsheets that separate by semicolons are those with decimal commas.
  if (chosen->surely_decimal == 0 && (best != ';' || chosen->point_numbers > 0)) {
    throw UsageError(
        fmt::format("line {}: the comma in {} may mark decimals or thousands; save the numbers without "
                    "thousands separators and with decimal points",
                    chosen->doubtful_line, in_quotes(chosen->doubtful)));
  }
  return {best, true};
}

}  // namespace breakeven
