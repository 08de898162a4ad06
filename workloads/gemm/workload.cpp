#include <breakeven/workload.hpp>

#include "operands.hpp"

namespace {
using namespace breakeven;

// Along the rows of B, not down its columns, and four of them at a time, which saves loads and
// stores of C.
template <class T, bool absolute>
void multiply(const Chunk& chunk) {
  const gemm::OwnColumns<T> own_columns(chunk);
  const auto [a, b, c, rows, inner, columns] = static_cast<const gemm::Operands<T>&>(own_columns);
  const Index stride = own_columns.stride;
  const auto times = [](T x, T y) { return absolute ? std::abs(x * y) : x * y; };
  for (Index i = 0; i < rows; ++i) {
    T* to = c + i * stride;
    std::fill_n(to, columns, 0);
    Index k = 0;
    for (; k + 4 <= inner; k += 4) {
      const T own[] = {a[i * inner + k], a[i * inner + k + 1], a[i * inner + k + 2],
                       a[i * inner + k + 3]};
      const T* from = b + k * stride;
      for (Index j = 0; j < columns; ++j) {
        to[j] += (times(own[0], from[j]) + times(own[1], from[stride + j])) +
                 (times(own[2], from[2 * stride + j]) + times(own[3], from[3 * stride + j]));
      }
    }
    for (; k < inner; ++k) {
      for (Index j = 0; j < columns; ++j) to[j] += times(a[i * inner + k], b[k * stride + j]);
    }
  }
}

template <class T>
void loop(const Chunk& chunk) {
  multiply<T, false>(chunk);
}

template <class T>
void magnitude(const Chunk& chunk) {
  multiply<T, true>(chunk);
}

Problem plan(const Request& request) {
  const auto extent = [&](const char* name, std::size_t input) {
    const auto asked = request.value<Index>(name);
    return asked > 0 && request.inputs.empty() ? asked : leading_rows(request, input).second;
  };
  const Index rows = leading_rows(request, 0).first;
  const Index inner = extent("inner", 0);
  const Index columns = extent("columns", 1);
  if (std::max({rows, inner, columns}) > gemm::max_extent)
    throw UsageError("gemm: a matrix may have " + std::to_string(gemm::max_extent) +
                     " rows and columns at most");
  return {
      .items = rows,
      .flops = 2 * static_cast<double>(rows * inner) * static_cast<double>(columns),
      .buffers = {{.name = "a", .mapping = per_item(inner), .reread = true},
                  {.name = "b", .mapping = whole(inner * columns)},
                  {.name = "c",
                   .role = Role::out,
                   .mapping = per_item(columns),
                   .shape = {rows, columns}}},
      // It holds for any order of the additions, and a library does not tell its own.
      .error = {.roundings = static_cast<double>(inner + 1), .exact_on_integers = true},
      .values = {{"inner", static_cast<double>(inner)}, {"columns", static_cast<double>(columns)}},
      .granule = 1,
      // Each chunk goes through all of B.
      .tile_items = 256,
      .shared_columns = columns};
}

Parameter side(const char* name, const char* help, double tested) {
  return {.name = name,
          .help = help,
          .high = gemm::max_extent,
          .tested = {tested},
          .optional = true,
          .for_generated_data = true};
}

Fit fit(const std::vector<Shape>& shapes) {
  Fit of_a = fit_matrix(shapes);
  if (element_count(shapes[0]) / shapes[0][0] != shapes[1][0]) {
    throw UsageError("A needs as many columns as B has rows, but their shapes are " +
                     shape_text(shapes[0]) + " and " + shape_text(shapes[1]));
  }
  return of_a;
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "gemm", .family = "compute-heavy", .formula = "C = A B", .unit = "rows",
                   .first_size = 8, .last_size = 4096,
                   .parameters = {side("inner", "the columns of A, and the rows of B; 0: the size",
                                       300),
                                  side("columns", "the columns of B and C; 0: the size", 3)},
                   .plan = plan, .loop = BREAKEVEN_LOOP(loop),
                   .magnitude = BREAKEVEN_LOOP(magnitude), .min_inputs = 2, .max_inputs = 2,
                   .fit = fit, .pairs_columns = false)
