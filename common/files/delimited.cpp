#include "common/files/delimited.hpp"

#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <algorithm>
#include <cstring>

#include "common/files/records.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

// The head of the file decides where the data begins and which columns are labels.
constexpr std::size_t head_rows = 200;

struct Row {
  Index line = 0;
  std::vector<std::string_view> cells;
  Index numbers = 0;
};

struct Table {
  Index first_line = 0;
  Index width = 0;
  std::vector<std::string> names;
  std::vector<Index> kept;
};

std::vector<Row> read_head(std::string_view text, Dialect dialect) {
  std::vector<Row> head;
  Records records(text, dialect.separator);
  while (head.size() < head_rows && records.next()) {
    const auto& cells = records.cells();
    const auto numbers = std::count_if(cells.begin(), cells.end(),
                                       [&](auto cell) { return number_in(cell, dialect.decimal_comma); });
    head.push_back({records.line(), cells, numbers});
  }
  return head;
}

bool counts_from(std::span<const std::string_view> cells, Index first) {
  return std::all_of(cells.begin(), cells.end(),
                     [&](std::string_view cell) { return cell == std::to_string(first++); });
}

bool is_wordy(std::string_view cell) {
  for (const std::string_view missing : {"NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "-", "?"}) {
    if (cell == missing) return false;
  }
  return !cell.empty() && !number_in(cell, false) && !number_in(cell, true);
}

// A title or header, as opposed to a row of data with a fault in it: it has no number, or words outnumber its
// numbers while the last rows have more numbers, or it is pandas' ",0,1,2".
bool is_heading(const Row& row, const Row& typical) {
  if (row.numbers == 0) return std::any_of(row.cells.begin(), row.cells.end(), is_wordy);
  if (row.cells.front().empty() && counts_from(std::span(row.cells).subspan(1), 0)) return true;
  const auto words = std::count_if(row.cells.begin(), row.cells.end(), is_wordy);
  const auto typical_words = std::count_if(typical.cells.begin(), typical.cells.end(), is_wordy);
  return words > typical_words && words >= row.numbers &&
         (row.cells.size() != typical.cells.size() || words > row.numbers);
}

std::string column_name(const Table& table, Index column) {
  const bool named = column < std::ssize(table.names) && !table.names[column].empty();
  return named ? fmt::format("column {} ({})", column, in_quotes(table.names[column]))
               : fmt::format("column {}", column);
}

void choose_columns(Table& table, std::span<const Row> data, Array& array) {
  for (Index column = 0; column < table.width; ++column) {
    std::vector<std::string_view> cells;
    for (const Row& row : data) cells.push_back(column < std::ssize(row.cells) ? row.cells[column] : "");
    const auto is_number = [](std::string_view cell) {
      return number_in(cell, false) || number_in(cell, true);
    };
    const bool unnamed =
        !table.names.empty() && (table.names[column].empty() || table.names[column] == "Unnamed: 0");
    // Digits with a unit or with thousands separators are numbers that cannot be read, not labels.
    const bool digits_first = std::all_of(cells.begin(), cells.end(), [](std::string_view cell) {
      return cell.find_first_of("0123456789") <= 1 &&
             std::isalpha(static_cast<unsigned char>(cell.front())) == 0;
    });
    if (std::none_of(cells.begin(), cells.end(), is_number) && !digits_first) {
      array.notes.push_back(fmt::format("left out {}, which holds no numbers", column_name(table, column)));
    } else if (column == 0 && table.width > 1 && unnamed &&
               (counts_from(cells, 0) || counts_from(cells, 1))) {
      array.notes.emplace_back("left out column 0, which numbers the rows");
    } else {
      table.kept.push_back(column);
    }
  }
}

Table find_table(const std::vector<Row>& head, std::string_view columns, Array& array) {
  const auto has_numbers = [](const Row& row) { return row.numbers > 0; };
  std::vector<Row> numeric;
  std::copy_if(head.begin(), head.end(), std::back_inserter(numeric), has_numbers);
  if (numeric.empty()) throw UsageError("no numbers were found in it");
  const Row& typical = numeric[numeric.size() / 2];
  const auto first = std::find_if(head.begin(), head.end(), [&](const Row& row) {
    return row.line == typical.line || !is_heading(row, typical);
  });

  Table table{.first_line = first->line, .width = std::ssize(first->cells)};
  if (first != head.begin()) {
    const Row& header = *(first - 1);
    // R leaves out the name of its column of row names.
    const Index missing = table.width - std::ssize(header.cells);
    if (missing == 0 || (missing == 1 && table.width > 2)) {
      table.names.resize(missing);
      table.names.insert(table.names.end(), header.cells.begin(), header.cells.end());
    }
    array.notes.push_back(first - head.begin() == 1
                              ? fmt::format("line {} is a heading", header.line)
                              : fmt::format("lines {} to {} are headings", head.front().line, header.line));
  }
  if (columns.empty()) {
    choose_columns(table, {first, head.end()}, array);
  } else {
    table.kept = select_columns(columns, table.width, table.names);
  }
  if (table.kept.empty()) throw UsageError("no column holds numbers");
  return table;
}

void append_row(const Records& records, const Table& table, Dialect dialect, std::vector<std::byte>& bytes) {
  const auto& cells = records.cells();
  const Index last_kept = *std::max_element(table.kept.begin(), table.kept.end());
  if (std::ssize(cells) > table.width || std::ssize(cells) <= last_kept) {
    throw UsageError(fmt::format("line {} has {} value{}, but line {} has {}", records.line(), cells.size(),
                                 cells.size() == 1 ? "" : "s", table.first_line, table.width));
  }
  std::size_t at = bytes.size();
  bytes.resize(at + table.kept.size() * sizeof(double));
  for (const Index column : table.kept) {
    const std::optional<double> number = number_in(cells[column], dialect.decimal_comma);
    if (!number) {
      throw UsageError(fmt::format(
          "line {}, {}: {}; mend it, or leave the column out with --columns", records.line(),
          column_name(table, column),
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
  const Dialect dialect = detect_dialect(text);
  Array array{.type = Type::f64, .stored_as = "text"};
  const Table table = find_table(read_head(text, dialect), columns, array);
  if (dialect.decimal_comma) array.notes.emplace_back("commas mark decimals");

  Index rows = 0;
  for (Records records(text, dialect.separator); records.next();) {
    if (records.line() < table.first_line) continue;
    append_row(records, table, dialect, array.bytes);
    ++rows;
  }
  array.shape = {rows, std::ssize(table.kept)};
  return array;
}

}  // namespace breakeven
