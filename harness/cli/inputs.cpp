#include "harness/cli/inputs.hpp"

#include <fmt/format.h>

#include <cstring>

#include "common/files/reader.hpp"
#include "common/layout.hpp"
#include "common/parameters.hpp"
#include "common/quantities.hpp"
#include "common/text.hpp"
#include "cpu/host.hpp"
#include "harness/cli/input_values.hpp"

namespace breakeven {
namespace {

// Columns are paired by position, which would silently be wrong here.
void check_column_order(const Array& first, const Array& other) {
  const auto& names = first.names;
  if (names == other.names ||
      !std::is_permutation(names.begin(), names.end(), other.names.begin(), other.names.end()))
    return;
  throw UsageError("the inputs have the same columns in different orders; choose one with --columns " +
                   shell_word(join(names, ",")));
}

// A file's own type if the workload has it, and else the widest that the files need.
Type type_for(const std::vector<Array>& files, const Workload& workload) {
  const auto all = [&](auto is_so) { return std::all_of(files.begin(), files.end(), is_so); };
  const std::vector<Type> types = dtypes_of(workload);
  if (!is_integer(types.at(0)))
    return all([](const Array& file) { return file.type == Type::f32 || file.is_image; }) ? Type::f32
                                                                                          : Type::f64;
  for (const Type type : types) {
    if (all([&](const Array& file) { return file.type == type; })) return type;
  }
  return types.front();
}

// Gives a real file imaginary parts of zero where the workload takes complex numbers.
void match_complex(Array& file, const std::string& path, const Workload& workload) {
  if (file.complex == workload.complex_inputs) return;
  if (file.complex) {
    throw UsageError(fmt::format("{}: it holds complex numbers ({}), and {} needs real ones", path,
                                 file.stored_as, workload.name));
  }
  const Index size = size_of(file.type);
  Bytes pairs(2 * file.bytes.size());
  for (Index i = 0; i < element_count(file.shape); ++i)
    std::memcpy(pairs.data() + 2 * i * size, file.bytes.data() + i * size, size);
  file.bytes = std::move(pairs);
  file.shape.push_back(2);
  file.complex = true;
}

}  // namespace

ReadOptions read_options(const Options& options) {
  // A child process makes a copy of its own.
  ReadOptions reading{.columns = options.columns,
                      .most_bytes = std::min(max_file_bytes, cpu::available_memory_bytes() / 2)};
  if (!options.decimal.empty())
    reading.decimal =
        static_cast<Decimal>(1 + parse_choice("--decimal", options.decimal, {"point", "comma"}));
  if (!options.gaps.empty())
    reading.gaps = static_cast<Gaps>(parse_choice("--gaps", options.gaps, {"refuse", "drop", "nan"}));
  if (!options.skip_lines.empty())
    reading.skipped_lines =
        options.skip_lines == "0" ? 0 : parse_count("--skip-lines", options.skip_lines, 200);
  return reading;
}

Inputs::Inputs(const Options& options, std::optional<Type> dtype, const Workload& workload)
    : paths_(options.inputs) {
  if (paths_.empty() && !options.columns.empty()) throw UsageError("--columns needs --input");
  if (paths_.empty() && !(options.decimal + options.gaps + options.skip_lines).empty())
    throw UsageError("--decimal, --gaps and --skip-lines need --input");
  if (std::count(paths_.begin(), paths_.end(), "-") > 1)
    throw UsageError("only one --input can be standard input");
  if (!paths_.empty() && workload.max_inputs == 0)
    throw UsageError(workload.name + " takes no --input; give it --sizes");
  std::vector<Array> files;
  for (const std::string& path : paths_) {
    files.push_back(read_array(path, read_options(options)));
    check_column_order(files.front(), files.back());
  }
  dtype_ = dtype.value_or(type_for(files, workload));
  for (std::size_t i = 0; i < files.size(); ++i) {
    Array file = std::move(files[i]);
    match_complex(file, paths_[i], workload);
    const bool narrows =
        move_values(file, name_for_message(paths_[i]), arrays_.emplace_back(dtype_, file.shape));
    if (file.complex) file.shape.pop_back();
    std::string line = fmt::format("{}: {} values of {}, {} {}{}",
                                   name_for_message(std::filesystem::path(paths_[i]).filename()),
                                   shape_text(file.shape), file.stored_as, narrows ? "rounded to" : "as",
                                   file.complex ? "complex " : "", name_of(dtype_));
    for (const std::string& note : file.notes) line += "; " + note;
    descriptions_.push_back(line);
  }
}

void Inputs::check_values(const Problem& problem) const {
  std::size_t number = 0;
  for (const Buffer& buffer : problem.buffers) {
    if (empty() || !is_input(buffer)) continue;
    const std::size_t file = std::min(number++, arrays_.size() - 1);
    if (!buffer.accepted) continue;

    ArrayView view = arrays_[file].view();
    view.complex = buffer.complex;
    view.bytes = view.bytes.first(std::min<std::size_t>(view.bytes.size(), bytes_of(buffer)));
    require_accepted(view, name_for_message(paths_[file]), *buffer.accepted);
  }
}

std::vector<Shape> Inputs::shapes() const {
  std::vector<Shape> all;
  for (const SharedArray& array : arrays_) all.push_back(array.ref().shape);
  return all;
}

std::vector<SharedArrayRef> Inputs::refs() const {
  std::vector<SharedArrayRef> all;
  for (const SharedArray& array : arrays_) all.push_back(array.ref());
  return all;
}

Fit Inputs::fit(const Workload& workload) const {
  try {
    return fit_inputs(workload, shapes());
  } catch (const UsageError& error) {
    throw UsageError(workload.name + ": " + error.what());
  }
}

}  // namespace breakeven
