// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "common/files/array.hpp"

namespace breakeven {

bool is_npy(std::string_view bytes);

/// Either byte order, and C or Fortran order. float16, float32 and complex64 become f32; float64, complex128,
/// integers and booleans become f64. Throws UsageError for any other type, naming it.
Array read_npy(std::string_view bytes);

void write_npy(const ArrayView& array, const Sink& sink);

}  // namespace breakeven
