#include "common/files/delimited.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <algorithm>
#include <cstring>

#include "common/files/table_head.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

void append_row(const Records& records, const TableHead& head, std::vector<std::byte>& bytes) {
  const auto& cells = records.cells();
  const Index last_kept = *std::max_element(head.kept.begin(), head.kept.end());
  if (std::ssize(cells) > head.width || std::ssize(cells) <= last_kept) {
    throw UsageError(fmt::format("line {} has {} value{}, but the table has {} column{}", records.line(),
                                 cells.size(), cells.size() == 1 ? "" : "s", head.width,
                                 head.width == 1 ? "" : "s"));
  }
  std::size_t at = bytes.size();
  bytes.resize(at + head.kept.size() * sizeof(double));
  for (const Index column : head.kept) {
    const std::optional<double> number = number_in(cells[column], head.dialect.decimal_comma);
    if (!number) {
      throw UsageError(fmt::format(
          "line {}, {}: {}; mend it, or leave the column out with --columns", records.line(),
          head.column_text(column),
          cells[column].empty() ? "the cell is empty" : in_quotes(cells[column]) + " is not a number"));
    }
    std::memcpy(bytes.data() + at, &*number, sizeof(double));
    at += sizeof(double);
  }
}

}  // namespace

Array read_delimited(std::string_view text, std::string_view columns) {
  if (text.substr(0, 4096).find('\0') != std::string_view::npos)
    throw UsageError("this is neither a .npy file nor text");
  const TableHead head = read_table_head(text, columns);
  Array array{.type = Type::f64, .stored_as = "text", .notes = head.notes};
  for (const Index column : head.names.empty() ? std::vector<Index>() : head.kept)
    array.names.push_back(head.names[column]);

  Index rows = 0;
  Records records(text, head.dialect);
  while (records.next()) {
    if (records.line() < head.first_line) continue;
    append_row(records, head, array.bytes);
    ++rows;
  }
  if (const Index lines = records.passed_over(); lines > 0) {
    array.notes.push_back(
        fmt::format("passed over {} line{} of comments or empty cells", lines, lines == 1 ? "" : "s"));
  }
  array.shape = {rows, std::ssize(head.kept)};
  return array;
}

}  // namespace breakeven
