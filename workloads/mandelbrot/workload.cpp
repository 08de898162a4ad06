#include <breakeven/workload.hpp>

#include <numeric>

#include "orbit.hpp"

namespace {
using namespace breakeven;

template <class T>
void loop(const Chunk& chunk) {
  const mandelbrot::View<T> view(chunk);
  for (Index i = 0; i < view.rows; ++i) {
    for (Index j = 0; j < view.side; ++j) {
      const T real = view.real(j);
      const T imaginary = view.imaginary(i);
      T x = 0;
      T y = 0;
      int count = 0;
      while (count < view.iterations && mandelbrot::advance<T>(x, y, real, imaginary)) ++count;
      view.counts[i * view.side + j] = count;
    }
  }
}

// Only the useful iterations: not those of a lane that waits for its neighbours.
double count_flops(const Chunk& whole) {
  const auto* counts = whole.in<std::int32_t>("counts");
  return mandelbrot::operations *
         static_cast<double>(std::accumulate(counts, counts + whole.items * whole.items, Index{0}));
}

Problem plan(const Request& request) {
  const auto side = static_cast<double>(request.size);
  // A sixth of the square never escapes, and the rest does so in about five steps.
  const double per_pixel = request.value<double>("iterations") / 6 + 5;
  return {.items = request.size,
          .flops = mandelbrot::operations * per_pixel * side * side,
          .buffers = {{.name = "counts",
                       .role = Role::out,
                       .mapping = per_item(request.size),
                       .type = Type::i32,
                       .shape = {request.size, request.size}}},
          .error = {.in_working_precision = true},
          .granule = 1,
          .uneven = true,
          .count_flops = count_flops};
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "mandelbrot", .family = "compute-heavy",
                   .formula = "counts[i][j] = the steps of z = z^2 + c, from z = 0, until |z| > 2",
                   .unit = "pixels a side", .first_size = 8, .last_size = 4096,
                   .parameters = {{.name = "iterations",
                                   .help = "the most steps for one pixel",
                                   .initial = 1000,
                                   .low = 1,
                                   .high = 1 << 24,
                                   .tested = {1, 21}},
                                  cuda_block(128)},
                   .plan = plan, .loop = BREAKEVEN_LOOP(loop), .min_inputs = 0, .max_inputs = 0)
