#include "harness/cli/inputs.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "common/convert.hpp"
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

}  // namespace

Inputs::Inputs(const Options& options, std::optional<Type> dtype) {
  if (options.inputs.empty() && !options.columns.empty()) throw UsageError("--columns needs --input");
  std::vector<Array> files;
  for (const std::string& path : options.inputs) {
    files.push_back(read_array(path, options.columns));
    check_column_order(files.front(), files.back());
    if (files.back().type == Type::f64) dtype_ = Type::f64;
  }
  dtype_ = dtype.value_or(dtype_);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Array file = std::move(files[i]);
    const bool narrows = file.type == Type::f64 && dtype_ == Type::f32;
    if (narrows) check_range(file, options.inputs[i]);
    convert(file.type, file.bytes.data(), dtype_, arrays_.emplace_back(dtype_, file.shape).bytes().data(),
            element_count(file.shape));
    with_type(dtype_, [&]<class T>(T) {
      normalise_nans(reinterpret_cast<T*>(arrays_.back().bytes().data()), element_count(file.shape));
    });
    std::string line = fmt::format(
        "{}: {} values of {}, {} {}", std::filesystem::path(options.inputs[i]).filename().string(),
        shape_text(file.shape), file.stored_as, narrows ? "rounded to" : "as", name_of(dtype_));
    for (const std::string& note : file.notes) line += "; " + note;
    descriptions_.push_back(line);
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
  if (arrays_.size() < workload.min_inputs || arrays_.size() > workload.max_inputs) {
    const std::string wanted = workload.min_inputs == workload.max_inputs
                                   ? std::to_string(workload.max_inputs)
                                   : fmt::format("{} or {}", workload.min_inputs, workload.max_inputs);
    throw UsageError(fmt::format("{} takes {} --input file{}, not {}", workload.name, wanted,
                                 workload.max_inputs == 1 ? "" : "s", arrays_.size()));
  }
  try {
    if (workload.fit != nullptr) return workload.fit(shapes());
    require_equal_shapes(shapes());
    return {element_count(arrays_.front().ref().shape)};
  } catch (const UsageError& error) {
    throw UsageError(workload.name + ": " + error.what());
  }
}

}  // namespace breakeven
