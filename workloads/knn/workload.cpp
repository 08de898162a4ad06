#include <set>

#include "../shared/distance_family.hpp"
#include "nearest.hpp"
#include "tensor_screen.hpp"

namespace {
using namespace breakeven;
using namespace breakeven::distance;
using knn::Nearest;

template <class T>
void loop(const Chunk& chunk) {
  // So few rows stay in the cache while all queries pass them.
  constexpr Index block = 64;
  const auto dim = chunk.value<Index>("dim");
  const T* database = chunk.in<T>("database");
  const T* queries = chunk.in<T>("queries") + chunk.first_row() * dim;
  const Nearest<T> nearest(chunk);
  nearest.clear();
  for (Index first = 0; first < chunk.items; first += block) {
    const Index rows = std::min(block, chunk.items - first);
    for (Index q = 0; q < nearest.queries; ++q) {
      if (!chunk.wants_row(chunk.first_row() + q)) continue;
      T squares[block];
      row_against_all<Metric::sqeuclidean>(queries + q * dim, database + first * dim, squares, rows,
                                           dim);
      for (Index j = 0; j < rows; ++j) nearest.offer(q, squares[j], chunk.begin + first + j);
    }
  }
  nearest.take_roots();
}

void merge(const Chunk& into, const Chunk& later) {
  with_type(into.problem->buffers[0].type, [&]<class T>(T) {
    const Nearest<T> kept(into);
    const Nearest<T> more(later);
    for (Index q = 0; q < kept.queries; ++q) {
      for (Index i = q * kept.k; i < (q + 1) * kept.k && more.distances[i] < kept.limit(q); ++i)
        kept.offer(q, more.distances[i], more.indices[i]);
    }
  });
}

// Rounding decides among rows that are almost equally near. So any row may take a place if it is
// not in the list already, and its true distance is within the bound of the one that belongs there.
template <class T, class Wide>
void accept_ties(const Chunk& got, const Chunk& expected) {
  const auto dim = got.value<Index>("dim");
  const ErrorBound& bound = got.problem->error;
  const Nearest<T> found(got);
  const Nearest<Wide> truth(expected);
  for (Index q = 0; q < truth.queries; ++q) {
    const Index* list = found.indices + q * truth.k;
    if (std::equal(list, list + truth.k, truth.indices + q * truth.k)) continue;
    std::set<Index> seen;
    for (Index i = q * truth.k; expected.wants_row(q) && i < (q + 1) * truth.k; ++i) {
      const Index row = found.indices[i];
      if (row < 0 || row >= got.items || truth.indices[i] < 0) continue;
      const T* a = got.in<T>("queries") + q * dim;
      const T* b = got.in<T>("database") + row * dim;
      Sums<Metric::euclidean, Wide> sums;
      for (Index c = 0; c < dim; ++c) sums.add(a[c], b[c]);
      const Wide allowed =
          bound.roundings * std::numeric_limits<T>::epsilon() / 2 * truth.distances[i] +
          bound.underflow;
      if (seen.insert(row).second && std::abs(sums.distance() - truth.distances[i]) <= allowed) {
        truth.indices[i] = row;
      } else if (truth.indices[i] == row) {
        // It stood in for a tied row further up, which is now missing.
        truth.indices[i] = -1;
      }
    }
  }
}

Problem plan(const Request& request) {
  const auto dim = request.value<Index>("dim");
  const auto queries = request.value<Index>("queries");
  const auto k = request.value<Index>("k");
  const bool single = request.dtype == Type::f32;
  const Index parts =
      std::min({ceil_div(request.size, 32), ceil_div(1 << 20, queries * std::max<Index>(k, 16)),
                Index{knn::most_parts}});
  const auto lists = whole(parts * queries * k);
  // Twice a distance's bound: a row can push out a nearer one if their errors go opposite ways.
  const ErrorBound each = error_bound(Metric::euclidean, request);
  return {.items = request.size,
          .flops = 3 * static_cast<double>(dim * queries) * static_cast<double>(request.size),
          .buffers = {{.name = "database",
                       .mapping = per_item(dim),
                       .reread = true,
                       .stays_on_device = request.value<int>("database") == 1},
                      {.name = "queries", .mapping = whole(queries * dim)},
                      {.name = "indices",
                       .role = Role::out,
                       .mapping = partial(queries * k),
                       .type = Type::i64,
                       .shape = {queries, k}},
                      {.name = "distances",
                       .role = Role::out,
                       .mapping = partial(queries * k),
                       .shape = {queries, k}},
                      {.name = "part_rows",
                       .role = Role::scratch,
                       .mapping = lists,
                       .type = Type::i64,
                       .device_only = true},
                      {.name = "part_squares",
                       .role = Role::scratch,
                       .mapping = lists,
                       .device_only = true}},
          .error = {.roundings = 2 * each.roundings, .underflow = 2 * each.underflow},
          .values = {{"parts", static_cast<double>(parts)}},
          .granule = 16,
          // Each chunk starts with empty lists, and ends in a merge.
          .tile_items = 4096,
          .merge = merge,
          .depends_on_values = true,
          .may_screen = queries >= knn::least_screened_queries &&
                        knn::fits_tensor_screen(request.size, dim, k),
          .partial_rows = queries,
          .threads_share_rows = true,
          .reconcile = single ? accept_ties<float, double> : accept_ties<double, long double>};
}

Fit fit(const std::vector<Shape>& shapes) {
  return {shapes.front().front(),
          {common_dim(shapes), {"queries", static_cast<double>(shapes.back().front())}}};
}

}  // namespace

BREAKEVEN_WORKLOAD(.name = "knn", .family = "distance",
                   .formula =
                       "for each query, the k rows of the database at the least Euclidean distance",
                   .unit = "database rows", .first_size = 16,
                   .parameters = {dim_parameter(128, {3}),
                                  {.name = "queries",
                                   .help = "rows to find neighbours for",
                                   .initial = 1024,
                                   .low = 1,
                                   .high = 1 << 24,
                                   .tested = {37}},
                                  {.name = "k",
                                   .help = "neighbours per query",
                                   .initial = 10,
                                   .low = 1,
                                   .high = 1024,
                                   .tested = {1, 35}},
                                  {.name = "database",
                                   .help = "whether it crosses the bus in every call",
                                   .kind = Parameter::Kind::choice,
                                   .choices = {"uploaded", "resident"}}},
                   .plan = plan, .loop = BREAKEVEN_LOOP(loop), .max_inputs = 2, .fit = fit)
