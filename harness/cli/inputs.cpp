#include "harness/cli/inputs.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "common/convert.hpp"
#include "common/layout.hpp"
#include "common/parameters.hpp"
#include "common/text.hpp"

namespace breakeven {
namespace {

void check_range(const Array& array, const std::string& path) {
  const std::span values(reinterpret_cast<const double*>(array.bytes.data()), element_count(array.shape));
  const auto too_large = std::find_if(values.begin(), values.end(), [](double x) {
    return std::isfinite(x) && std::abs(x) > std::numeric_limits<float>::max();
  });
  if (too_large != values.end())
    throw UsageError(fmt::format("{}: {} is too large for f32; use --dtype f64", path, *too_large));
}

// Throws UsageError with the place of the first value that fails.
template <class Test>
void require_all(const ArrayView& array, const std::string& path, const std::string& rule, Test passes) {
  with_type(array.type, [&]<class T>(T) {
    const std::span values(reinterpret_cast<const T*>(array.bytes.data()), array.bytes.size() / sizeof(T));
    const auto bad =
        std::find_if_not(values.begin(), values.end(), [&](T x) { return passes(static_cast<double>(x)); });
    if (bad == values.end()) return;
    const Index width = element_count(array.shape) / array.shape.front();
    const Index at = bad - values.begin();
    throw UsageError(fmt::format("{}: row {}, column {} of the data (from 0) holds {}, but {}", path,
                                 at / width, at % width / (array.complex ? 2 : 1), *bad, rule));
  });
}

void check_whole_numbers(const Array& array, const std::string& path, Type type) {
  with_type(type, [&]<class T>(T) {
    // Files are read as f64, which has every whole number below 2^53.
    const auto least =
        static_cast<double>(std::max<long double>(std::numeric_limits<T>::lowest(), 1 - 0x1p53));
    const auto most = static_cast<double>(std::min<long double>(std::numeric_limits<T>::max(), 0x1p53 - 1));
    require_all({array.type, array.shape, array.bytes, array.complex}, path,
                fmt::format("{} takes whole numbers from {:.0f} to {:.0f}", name_of(type), least, most),
                [&](double x) { return x >= least && x <= most && x == std::floor(x); });
  });
}

// Columns are paired by position, which would silently be wrong here.
void check_column_order(const Array& first, const Array& other) {
  const auto& names = first.names;
  if (names == other.names ||
      !std::is_permutation(names.begin(), names.end(), other.names.begin(), other.names.end()))
    return;
  throw UsageError("the inputs have the same columns in different orders; choose one with --columns " +
                   shell_word(join(names, ",")));
}

// A file may hold the very NaN that marks an output as never written.
template <class T>
void normalise_nans(T* values, Index count) {
  if constexpr (std::is_floating_point_v<T>) {
    std::replace_if(
        values, values + count, [](T x) { return std::isnan(x); }, std::numeric_limits<T>::quiet_NaN());
  }
}

// A file's own type if the workload has it, and else the widest that the files need.
Type type_for(const std::vector<Array>& files, const Workload& workload) {
  const auto all = [&](auto is_so) { return std::all_of(files.begin(), files.end(), is_so); };
  const std::vector<Type> types = dtypes_of(workload);
  if (!is_integer(types.at(0)))
    return all([](const Array& file) { return file.type == Type::f32; }) ? Type::f32 : Type::f64;
  const bool bytes = all([](const Array& file) { return file.stored_as == "uint8"; });
  return bytes && types.back() == Type::u8 ? Type::u8 : types.front();
}

// Gives a real file imaginary parts of zero where the workload takes complex numbers.
void match_complex(Array& file, const std::string& path, const Workload& workload) {
  if (file.complex == workload.complex_inputs) return;
  if (file.complex) {
    throw UsageError(fmt::format("{}: it holds complex numbers ({}), and {} needs real ones", path,
                                 file.stored_as, workload.name));
  }
  const Index size = size_of(file.type);
  std::vector<std::byte> pairs(2 * file.bytes.size());
  for (Index i = 0; i < element_count(file.shape); ++i)
    std::memcpy(&pairs[2 * i * size], &file.bytes[i * size], size);
  file.bytes = std::move(pairs);
  file.shape.push_back(2);
  file.complex = true;
}

}  // namespace

Inputs::Inputs(const Options& options, std::optional<Type> dtype, const Workload& workload)
    : paths_(options.inputs) {
  if (paths_.empty() && !options.columns.empty()) throw UsageError("--columns needs --input");
  if (!paths_.empty() && workload.max_inputs == 0)
    throw UsageError(workload.name + " takes no --input; give it --sizes");
  std::vector<Array> files;
  for (const std::string& path : paths_) {
    files.push_back(read_array(path, options.columns));
    check_column_order(files.front(), files.back());
  }
  dtype_ = dtype.value_or(type_for(files, workload));
  for (std::size_t i = 0; i < files.size(); ++i) {
    Array file = std::move(files[i]);
    match_complex(file, paths_[i], workload);
    const bool narrows = file.type == Type::f64 && dtype_ == Type::f32;
    if (narrows) check_range(file, paths_[i]);
    if (is_integer(dtype_)) check_whole_numbers(file, paths_[i], dtype_);
    convert(file.type, file.bytes.data(), dtype_, arrays_.emplace_back(dtype_, file.shape).bytes().data(),
            element_count(file.shape));
    with_type(dtype_, [&]<class T>(T) {
      normalise_nans(reinterpret_cast<T*>(arrays_.back().bytes().data()), element_count(file.shape));
    });
    if (file.complex) file.shape.pop_back();
    std::string line =
        fmt::format("{}: {} values of {}, {} {}{}", std::filesystem::path(paths_[i]).filename().string(),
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
    const Accepted& accepted = *buffer.accepted;
    ArrayView view = arrays_[file].view();
    view.complex = buffer.complex;
    view.bytes = view.bytes.first(std::min<std::size_t>(view.bytes.size(), bytes_of(buffer)));
    require_all(view, paths_[file], accepted.rule,
                [&](double x) { return x >= accepted.least && x <= accepted.most; });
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
