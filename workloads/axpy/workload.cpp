#include <breakeven/workload.hpp>

#include <cmath>

namespace {
using namespace breakeven;

template <class T>
void loop(const Chunk& chunk) {
  const T a = chunk.value<T>("a");
  const T* x = chunk.in<T>("x");
  T* y = chunk.out<T>("y");
  for (Index i = 0; i < chunk.items; ++i) y[i] = a * x[i] + y[i];
}

template <class T>
void magnitude(const Chunk& chunk) {
  const T a = chunk.value<T>("a");
  const T* x = chunk.in<T>("x");
  T* y = chunk.out<T>("y");
  for (Index i = 0; i < chunk.items; ++i) y[i] = std::abs(a * x[i]) + std::abs(y[i]);
}

Problem plan(const Request& request) {
  const auto a = request.value<double>("a");
  return {
      .items = request.size,
      .flops = 2.0 * static_cast<double>(request.size),
      .buffers = {{.name = "x"}, {.name = "y", .role = Role::in_out, .shape = shape_of_input(request, 1)}},
      // Rounding a to the working type, the product, and the sum.
      .error = {.roundings = 3, .exact_on_integers = std::abs(a) < 1024 && 16 * a == std::round(16 * a)}};
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "axpy", .family = "elementwise", .formula = "y[i] = a * x[i] + y[i]",
                   .stands_for_family = true,
                   .parameters = {{.name = "a",
                                   .help = "the factor",
                                   .kind = Parameter::Kind::real,
                                   .initial = 2.5,
                                   .low = -1e30,
                                   .high = 1e30,
                                   .tested = {-0.1}},
                                  cuda_block()},
                   .plan = plan, .loop = BREAKEVEN_LOOP(loop), .magnitude = BREAKEVEN_LOOP(magnitude),
                   .min_inputs = 2, .max_inputs = 2)
