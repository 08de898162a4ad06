#include "common/files/array.hpp"

#include <fmt/format.h>
#include <breakeven/workload.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/files/delimited.hpp"
#include "common/files/encoding.hpp"
#include "common/files/npy.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

void keep_columns(Array& array, std::string_view columns) {
  const Index rows = array.shape.front();
  const Index parts = array.complex ? 2 : 1;
  const Index width = element_count(array.shape) / rows / parts;
  const std::vector<Index> kept = select_columns(columns, width, {});
  const Index size = size_of(array.type) * parts;
  std::vector<std::byte> bytes(rows * kept.size() * size);
  std::byte* to = bytes.data();
  for (Index row = 0; row < rows; ++row) {
    for (const Index column : kept) {
      std::memcpy(to, array.bytes.data() + (row * width + column) * size, size);
      to += size;
    }
  }
  array.bytes = std::move(bytes);
  array.shape = {rows, std::ssize(kept)};
  if (array.complex) array.shape.push_back(2);
}

void refuse_other_formats(std::string_view bytes) {
  if (bytes.starts_with("PK\x03\x04"))
    throw UsageError("this is a zip archive (.npz or .xlsx); save one array as .npy or CSV");
  if (bytes.starts_with("\x1f\x8b")) throw UsageError("this is gzipped; unpack it first");
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

Array read_array(const std::filesystem::path& path, std::string_view columns) {
  std::string bytes = read_file(path);
  try {
    if (bytes.empty()) throw UsageError("the file is empty");
    refuse_other_formats(bytes);
    if (!is_npy(bytes)) return read_delimited(as_utf8(std::move(bytes)), columns);
    Array array = read_npy(bytes);
    if (!columns.empty()) keep_columns(array, columns);
    return array;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::vector<Index> select_columns(std::string_view columns, Index count,
                                  const std::vector<std::string>& names) {
  std::vector<Index> selected;
  for (const std::string& part : split(columns, ',')) {
    const std::vector<std::string> ends = split(part, '-');
    if (ends.size() <= 2 && is_digits(ends.front()) && is_digits(ends.back())) {
      const Index first = std::stoll(ends.front());
      const Index last = std::stoll(ends.back());
      if (first > last || last >= count) {
        throw UsageError(fmt::format("--columns {} does not lie within the file's columns, 0 to {}",
                                     in_quotes(part), count - 1));
      }
      for (Index column = first; column <= last; ++column) selected.push_back(column);
    } else if (const auto named = std::find(names.begin(), names.end(), part); named != names.end()) {
      selected.push_back(named - names.begin());
    } else {
      throw UsageError(
          names.empty()
              ? fmt::format("--columns {}: the file has no header, so give numbers from 0", in_quotes(part))
              : unknown_name("column", part, names));
    }
  }
  return selected;
}

void write_csv(std::span<const ArrayView> arrays, const Sink& sink) {
  const Index rows = arrays.front().shape.front();
  fmt::memory_buffer text;
  for (Index row = 0; row < rows; ++row) {
    for (const ArrayView& array : arrays) {
      const Index width = element_count(array.shape) / rows;
      with_type(array.type, [&]<class T>(T) {
        const T* elements = reinterpret_cast<const T*>(array.bytes.data()) + row * width;
        for (Index column = 0; column < width; ++column) {
          // A NaN's sign means nothing, and differs between the CPU and the GPU.
          const bool is_nan = std::isnan(elements[column]);
          is_nan ? fmt::format_to(fmt::appender(text), "nan,")
                 : fmt::format_to(fmt::appender(text), "{},", elements[column]);
        }
      });
    }
    text[text.size() - 1] = '\n';
    if (text.size() > (1U << 16) || row + 1 == rows) {
      sink({text.data(), text.size()});
      text.clear();
    }
  }
}

}  // namespace breakeven
