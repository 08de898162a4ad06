#include "harness/report/probe_tables.hpp"

#include "common/language.hpp"
#include "common/probing.hpp"
#include "common/text.hpp"
#include "harness/analysis/curves.hpp"

namespace breakeven {
namespace {

using Cell = std::function<std::string(double x, double seconds)>;

struct CurveColumn {
  std::string title;
  const char* curve;
  Cell cell;
};

std::string as_time(double /*x*/, double seconds) {
  return seconds_text(seconds);
}
Cell as_rate(double factor = 1) {
  return [factor](double x, double seconds) { return rate_text(factor * x / seconds); };
}
std::string as_count(double x) {
  return count_text(static_cast<Index>(x));
}

// The first column's curve gives the rows: every `stride`-th point from the last, and the first.
Table curve_table(const Probe& probe, const std::string& caption, const std::string& x_title,
                  const std::function<std::string(double)>& x_text, std::size_t stride,
                  const std::vector<CurveColumn>& columns) {
  const Curve* leading = curve_named(probe, columns.front().curve);
  if (leading == nullptr) return {};
  Table table{.caption = caption, .columns = {{x_title}}};
  for (const CurveColumn& column : columns) table.columns.push_back({column.title});
  const double asked_bytes = figure(probe.figures, "asked_bytes");
  std::vector<double> xs = leading->x;
  std::size_t counted = 0;
  for (std::size_t i = xs.size(); i-- > 1;) {
    if (xs[i] != asked_bytes && counted++ % stride != 0) xs.erase(xs.begin() + static_cast<Index>(i));
  }
  for (const double x : xs) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, x_text(x));
    for (const CurveColumn& column : columns) {
      const Curve* curve = curve_named(probe, column.curve);
      const auto point =
          curve == nullptr ? 0 : std::find(curve->x.begin(), curve->x.end(), x) - curve->x.begin();
      cells.push_back(
          curve != nullptr && point < std::ssize(curve->x) ? column.cell(x, curve->median_s[point]) : "");
    }
  }
  table.drop_empty_columns();
  return table;
}

Table fit_table(const Figures& figures) {
  Table table{.caption = tr("A line fitted to each copy's time, and the blocks that reach its peak"),
              .columns = {{tr("transfer"), false},
                          {tr("latency")},
                          {tr("fitted rate")},
                          {tr("peak")},
                          {tr("50% from")},
                          {tr("90% from")},
                          {tr("95% from")}}};
  for (const auto& [title, name] : {std::pair{tr("pinned upload"), "pinned_upload"},
                                    {tr("pinned download"), "pinned_download"},
                                    {tr("pageable upload"), "pageable_upload"},
                                    {tr("pageable download"), "pageable_download"}}) {
    const auto of = [&figures, prefix = std::string(name)](const char* suffix) {
      return figure(figures, prefix + suffix);
    };
    table.rows.push_back({title, seconds_text(of("_latency_s")), rate_text(of("_fitted_bytes_per_s")),
                          rate_text(of("_peak_bytes_per_s")), bytes_text(of("_50_percent_bytes")),
                          bytes_text(of("_90_percent_bytes")), bytes_text(of("_95_percent_bytes"))});
  }
  return table;
}

Cell mix_rate(const Mix& mix) {
  return as_rate(mix.bytes_per_item / working_set_per_item);
}

}  // namespace

std::vector<Table> probe_tables(const Results& results, std::string_view topic) {
  const Probe& probe = results.probe;
  if (topic == "bus") {
    return {curve_table(probe, tr("Copies by block size"), tr("block"), bytes_text, 3,
                        {{tr("pinned up"), "pinned_upload_by_bytes", as_time},
                         {"", "pinned_upload_by_bytes", as_rate()},
                         {tr("pinned down"), "pinned_download_by_bytes", as_rate()},
                         {tr("both at once"), "pinned_both_by_bytes", as_rate(2)},
                         {tr("pageable up"), "pageable_upload_by_bytes", as_rate()},
                         {tr("pageable down"), "pageable_download_by_bytes", as_rate()}}),
            fit_table(probe.figures)};
  }
  if (topic == "allocation") {
    return {curve_table(probe, tr("Allocating and pinning by block size"), tr("block"), bytes_text, 1,
                        {{"cudaMalloc", "malloc_by_bytes", as_time},
                         {"cudaFree", "free_by_bytes", as_time},
                         {tr("from the pool"), "pool_malloc_by_bytes", as_time},
                         {"cudaHostAlloc", "host_alloc_by_bytes", as_time},
                         {"cudaFreeHost", "host_free_by_bytes", as_time},
                         {tr("register"), "register_by_bytes", as_time},
                         {tr("unregister"), "unregister_by_bytes", as_time}})};
  }
  if (topic == "launches") {
    return {
        curve_table(probe, tr("The idle gaps between tiny kernels"), tr("share of gaps"),
                    [](double q) { return fmt::format("{:g}%", 100 * q); }, 1,
                    {{tr("are at most"), "gap_by_quantile", as_time}}),
        curve_table(probe, tr("How busy kernels of each length keep the GPU"), tr("kernel"), seconds_text, 2,
                    {{tr("one starts every"), "period_by_kernel_s", as_time},
                     {tr("GPU busy"), "period_by_kernel_s",
                      [](double x, double seconds) { return percent_text(x / seconds); }}})};
  }
  if (topic == "latency") {
    return {curve_table(probe, tr("The GPU's memory by working set"), tr("working set"), bytes_text, 2,
                        {{tr("device read"), "gpu_read_by_bytes", mix_rate(mixes[0])},
                         {tr("copy"), "gpu_copy_by_bytes", mix_rate(mixes[1])},
                         {tr("update"), "gpu_update_by_bytes", mix_rate(mixes[2])}}),
            curve_table(probe, tr("Zero-copy by threads in flight"), tr("threads in flight"), as_count, 2,
                        {{tr("zero-copy read"), "zero_copy_byte_by_threads",
                          [](double /*x*/, double seconds) { return rate_text(1 / seconds); }}})};
  }
  if (topic == "cpu") {
    const double bytes = figure(probe.figures, "cpu_read_by_threads_bytes");
    return {curve_table(probe, tr("The CPU's memory by working set"), tr("working set"), bytes_text, 2,
                        {{tr("read, all threads"), "cpu_read_by_bytes", mix_rate(mixes[0])},
                         {tr("read, one"), "cpu_read_1_thread_by_bytes", mix_rate(mixes[0])},
                         {tr("copy, all"), "cpu_copy_by_bytes", mix_rate(mixes[1])},
                         {tr("update, all"), "cpu_update_by_bytes", mix_rate(mixes[2])}}),
            curve_table(probe, tr("The CPU's memory by threads"), tr("threads"), as_count, 1,
                        {{tr("read"), "cpu_read_by_threads",
                          [bytes](double /*x*/, double seconds) { return rate_text(bytes / seconds); }}})};
  }
  return {};
}

}  // namespace breakeven
