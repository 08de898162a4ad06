#pragma once

#include "common/modules.hpp"
#include "harness/cli/options.hpp"
#include "harness/measure/shared_array.hpp"

namespace breakeven {

/// Throws UsageError.
ReadOptions read_options(const Options& options);

/// The files of --input, read once, in one working type.
class Inputs {
 public:
  /// In the form that these workloads take. Throws UsageError. `dtype` is the user's choice, if any.
  Inputs(const Options& options, std::optional<Type> dtype, const std::vector<Entry>& entries);

  [[nodiscard]] bool empty() const { return arrays_.empty(); }
  [[nodiscard]] Type dtype() const { return dtype_; }
  [[nodiscard]] std::vector<Shape> shapes() const;
  [[nodiscard]] std::vector<SharedArrayRef> refs() const;
  /// A line per file: its name, what was read, and what was left out or narrowed.
  [[nodiscard]] const std::vector<std::string>& descriptions() const { return descriptions_; }

  /// A checksum of each array's shape and values.
  [[nodiscard]] std::vector<std::string> checksums() const;

  /// The size of the files for this workload, and the parameters that they decide. Throws UsageError.
  [[nodiscard]] Fit fit(const Workload& workload) const;
  /// Throws UsageError if a value is none that its buffer accepts.
  void check_values(const Problem& problem) const;

 private:
  std::vector<std::string> paths_;
  Type dtype_ = Type::f32;
  std::vector<SharedArray> arrays_;
  std::vector<std::string> descriptions_;
};

}  // namespace breakeven
