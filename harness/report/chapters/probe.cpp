// The probe's curves, tables and advice.
#include "common/probing.hpp"

#include "common/language.hpp"
#include "harness/analysis/curves.hpp"
#include "harness/report/chapters/chapters.hpp"
#include "harness/report/charts/styles.hpp"
#include "harness/report/probe_tables.hpp"

namespace breakeven {
namespace {

using Reading = std::function<double(double x, double seconds)>;

struct Drawn {
  std::string name;
  const char* curve;
  Reading y;
};

Reading per_second(double factor = 1) {
  return [factor](double x, double seconds) { return factor * x / seconds; };
}

Reading moved_by(const Mix& mix) {
  return per_second(mix.bytes_per_item / working_set_per_item);
}

Chart curve_chart(const Probe& probe, const std::string& caption, Axis x, Axis y,
                  const std::vector<Drawn>& curves) {
  Plot plot{std::move(x), std::move(y)};
  for (const Drawn& drawn : curves) {
    Plot::Line& line = plot.lines.emplace_back(Plot::Line{{drawn.name, styles::other(plot.lines.size())}});
    const Curve* curve = curve_named(probe, drawn.curve);
    for (std::size_t i = 0; curve != nullptr && i < curve->x.size(); ++i)
      line.points.push_back({curve->x[i], drawn.y(curve->x[i], curve->median_s[i])});
  }
  return {"", caption, plot};
}

std::vector<Chart> probe_charts(const Probe& probe, std::string_view topic) {
  const Axis block{tr("block"), Quantity::bytes};
  const Axis working_set{tr("working set"), Quantity::bytes};
  const Axis rate{tr("bandwidth"), Quantity::byte_rate};
  const Reading time = [](double /*x*/, double seconds) { return seconds; };
  if (topic == "bus") {
    return {curve_chart(probe, tr("Copies by block size"), block, {rate.label, rate.quantity, false},
                        {{tr("pinned upload"), "pinned_upload_by_bytes", per_second()},
                         {tr("pinned download"), "pinned_download_by_bytes", per_second()},
                         {tr("both at once"), "pinned_both_by_bytes", per_second(2)},
                         {tr("pageable upload"), "pageable_upload_by_bytes", per_second()},
                         {tr("pageable download"), "pageable_download_by_bytes", per_second()}})};
  }
  if (topic == "allocation") {
    return {curve_chart(probe, tr("Allocating and pinning by block size"), block,
                        {tr("time per call"), Quantity::seconds},
                        {{"cudaMalloc", "malloc_by_bytes", time},
                         {"cudaFree", "free_by_bytes", time},
                         {tr("from the pool"), "pool_malloc_by_bytes", time},
                         {"cudaHostAlloc", "host_alloc_by_bytes", time},
                         {"cudaHostRegister", "register_by_bytes", time}})};
  }
  if (topic == "launches") {
    return {curve_chart(probe, tr("How busy kernels of each length keep the GPU"),
                        {tr("kernel"), Quantity::seconds}, {tr("GPU busy"), Quantity::share, false},
                        {{tr("GPU busy"), "period_by_kernel_s", per_second()}})};
  }
  if (topic == "latency") {
    return {curve_chart(probe, tr("The GPU's memory by working set"), working_set, rate,
                        {{tr("read"), "gpu_read_by_bytes", moved_by(mixes[0])},
                         {tr("copy"), "gpu_copy_by_bytes", moved_by(mixes[1])},
                         {tr("update"), "gpu_update_by_bytes", moved_by(mixes[2])}}),
            curve_chart(probe, tr("Zero-copy by threads in flight"),
                        {tr("threads in flight"), Quantity::count}, rate,
                        {{tr("zero-copy read"), "zero_copy_byte_by_threads",
                          [](double /*x*/, double seconds) { return 1 / seconds; }}})};
  }
  if (topic != "cpu") return {};
  const double bytes = figure(probe.figures, "cpu_read_by_threads_bytes");
  return {curve_chart(probe, tr("The CPU's memory by working set"), working_set, rate,
                      {{tr("read, all threads"), "cpu_read_by_bytes", moved_by(mixes[0])},
                       {tr("read, one"), "cpu_read_1_thread_by_bytes", moved_by(mixes[0])},
                       {tr("copy, all"), "cpu_copy_by_bytes", moved_by(mixes[1])},
                       {tr("update, all"), "cpu_update_by_bytes", moved_by(mixes[2])}}),
          curve_chart(probe, tr("The CPU's memory by threads"), {tr("threads"), Quantity::count},
                      {rate.label, rate.quantity, false},
                      {{tr("read"), "cpu_read_by_threads",
                        [bytes](double /*x*/, double seconds) { return bytes / seconds; }}})};
}

}  // namespace

void add_probe(Document& document, const Results& results) {
  document.add(Heading{1, tr("This machine's limits and fixed costs")});
  for (const Advice& advice : results.probe.advice) {
    document.add(Heading{2, advice.question});
    document.say(advice.text);
    for (Chart& chart : probe_charts(results.probe, advice.topic)) {
      chart.name = "probe " + advice.topic;
      document.add(std::move(chart));
    }
    for (Table& table : probe_tables(results, advice.topic)) {
      table.name = "probe " + advice.topic + " table";
      document.add(std::move(table));
    }
    document.refer_to_figures();
  }
  document.drop_empty_section();
}

}  // namespace breakeven
