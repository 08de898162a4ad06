// Lloyd's steps on the CPU's threads, around any way to find the nearest centres.
#pragma once

#include <vector>

#include "clustering.hpp"

namespace breakeven::kmeans {

/// A cluster's sums begin on a cache line, and are added to a line at a time.
struct alignas(64) Line {
  static constexpr int count = 8;
  double at[count];
};

template <class T>
[[gnu::always_inline]] inline void add_point(const T* point, int dim, Line* sums) {
  int d = 0;
  for (; d + Line::count <= dim; d += Line::count, ++sums) {
    Line added = *sums;
    for (int e = 0; e < Line::count; ++e) added.at[e] += static_cast<double>(point[d + e]);
    *sums = added;
  }
  for (; d < dim; ++d) sums->at[d % Line::count] += static_cast<double>(point[d]);
  sums->at[dim % Line::count] += 1;
}

/// Each thread makes a `Labeller(clustering)`, and calls it with the first of some points and the
/// end.
template <class T, class Labeller>
void take_steps(const Chunk& chunk) {
  // So many points are added up while they are still in the cache.
  constexpr Index run = 256;
  const Clustering<T> of(chunk);
  const Index parts = std::min<Index>(chunk.threads, ceil_div(of.n, 32));
  const int dim = of.dim;
  const Index lines = ceil_div(dim + 1, Line::count);
  auto& all_sums = chunk.state<std::vector<Line>>();
  all_sums.resize(parts * of.k * lines);
  const auto sums_of = [&](Index part, Index c) { return &all_sums[(part * of.k + c) * lines]; };

  const auto assign = [&](Index part) {
    Line* sums = sums_of(part, 0);
    std::fill_n(sums, of.k * lines, Line{});
    Labeller label(of);
    for (Index i = of.n * part / parts, end = of.n * (part + 1) / parts; i < end;) {
      const Index run_end = std::min(end, i + run);
      for (label(i, run_end); i < run_end; ++i)
        add_point(of.points + i * dim, dim, sums + of.labels[i] * lines);
    }
  };
  chunk.for_each_step([&](const Chunk& step) {
    if (step.step == 0) std::copy_n(of.points, of.k * of.dim, of.centres);
    step.stage(parts, assign);
    step.stage(of.k, [&](Index c) {
      const auto total = [&](int d) {
        double sum = 0;
        for (Index part = 0; part < parts; ++part)
          sum += sums_of(part, c)[d / Line::count].at[d % Line::count];
        return sum;
      };
      const double count = total(dim);
      for (int d = 0; d < dim; ++d) of.move(step.step, static_cast<int>(c), d, total(d), count);
    });
  });
}

}  // namespace breakeven::kmeans
