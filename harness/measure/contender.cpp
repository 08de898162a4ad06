#include "harness/measure/contender.hpp"

#include "cpu/host_series.hpp"
#include "gpu/modes.hpp"

namespace breakeven {
namespace {

bool runs_every_variant(const SeriesInfo& series) {
  return series.name == "cpu/simd" || series.data == Data::device;
}

// The variants that exist in this type. Throws Unavailable if none does.
std::vector<Variant> variants_in(const Entry& entry, const std::string& kind, Type dtype) {
  const std::span<const Variant> all = load_variants(entry.stem, kind);
  std::vector<Variant> variants;
  std::copy_if(all.begin(), all.end(), std::back_inserter(variants),
               [&](const Variant& v) { return v.kernels.of(dtype) != nullptr; });
  if (variants.empty()) throw Unavailable("it has no " + kind + " kernel in " + std::string(name_of(dtype)));
  return variants;
}

void add_setting(Contender& contender, const std::string& setting) {
  contender.setting += (contender.setting.empty() ? "" : " ") + setting;
}

void sweep_over(std::vector<Contender>& contenders, const char* name, const std::vector<Index>& values,
                Index Tuning::*field) {
  if (values.empty()) return;
  std::vector<Contender> swept;
  for (const Contender& contender : contenders) {
    for (const Index value : values) {
      Contender& copy = swept.emplace_back(contender);
      copy.fixed.*field = value;
      if (values.size() > 1) add_setting(copy, name + ("=" + std::to_string(value)));
    }
  }
  contenders = std::move(swept);
}

std::vector<Contender> with_kernels(const SeriesInfo& series, const Entry& entry, Type dtype,
                                    const Selection& selection, const std::string& gpu_kind) {
  if (series.name == "cpu/serial")
    return {{.series = &series, .variant = "loop", .kernel = entry.workload->loop.of(dtype)}};
  std::vector<Contender> contenders;
  for (const std::string& kind : series.side == Side::cpu ? selection.isas : std::vector{gpu_kind}) {
    for (const Variant& variant : variants_in(entry, kind, dtype)) {
      Contender& contender = contenders.emplace_back(
          Contender{.series = &series, .variant = variant.name, .kernel = variant.kernels.of(dtype)});
      if (series.side == Side::cpu && selection.isas.size() > 1) add_setting(contender, kind);
      if (series.side == Side::both)
        contender.host_kernel = variants_in(entry, selection.isas.back(), dtype).front().kernels.of(dtype);
      if (!runs_every_variant(series)) break;
    }
  }
  return contenders;
}

}  // namespace

Knobs knobs_of(std::string_view series) {
  const bool chunks_on_streams = series.starts_with("gpu/streams") || series == "gpu/zero-copy" ||
                                 series == "gpu/registered" || series == "hybrid";
  return {.threads = series == "cpu/threads" || series == "gpu/staged" || series == "hybrid",
          .streams = chunks_on_streams,
          .chunk = chunks_on_streams || series == "gpu/staged"};
}

std::vector<Contender> list_contenders(const Entry& entry, Type dtype, const Selection& selection,
                                       const std::string& gpu_kind, const std::string& no_gpu_reason) {
  std::vector<Contender> all;
  for (const SeriesInfo& series : all_series) {
    const auto& asked = selection.series;
    if (!asked.empty() && std::find(asked.begin(), asked.end(), series.name) == asked.end()) continue;
    try {
      if (series.side != Side::cpu && gpu_kind.empty()) throw Unavailable(no_gpu_reason);
      std::vector<Contender> contenders = with_kernels(series, entry, dtype, selection, gpu_kind);
      const Knobs knobs = knobs_of(series.name);
      if (knobs.threads) sweep_over(contenders, "threads", selection.threads, &Tuning::threads);
      if (knobs.streams) sweep_over(contenders, "streams", selection.streams, &Tuning::streams);
      if (knobs.chunk) sweep_over(contenders, "chunk", selection.chunks, &Tuning::chunk_items);
      all.insert(all.end(), contenders.begin(), contenders.end());
    } catch (const Unavailable& error) {
      all.push_back({.series = &series, .unavailable = error.what()});
    }
  }
  return all;
}

std::vector<Contender> list_contenders(const Entry& entry, Type dtype, const Selection& selection, Rig& rig) {
  return list_contenders(entry, dtype, selection,
                         rig.gpu() != nullptr ? rig.gpu()->device().module_kind() : "", rig.no_gpu_reason());
}

Measurement Contender::row(const Subject& subject, Index size, const Problem& problem) const {
  const Traffic traffic = traffic_of(problem);
  const bool crosses_bus = series->side != Side::cpu && series->data != Data::device;
  Measurement row{subject};
  row.size = size;
  row.series = series->name;
  row.variant = variant;
  row.setting = setting;
  row.flops = problem.flops;
  row.bytes = traffic.read_bytes + traffic.written_bytes;
  row.written_bytes = traffic.written_bytes;
  row.working_set_bytes = traffic.working_set_bytes;
  row.upload_bytes = crosses_bus ? traffic.upload_bytes : 0;
  row.download_bytes = crosses_bus ? traffic.written_bytes : 0;
  return row;
}

std::unique_ptr<Series> Contender::make(Bench& bench, const Tuning& tuning) const {
  if (!unavailable.empty()) throw Unavailable(unavailable);
  Workers& team = bench.rig().pool().team(std::max<Index>(1, tuning.threads));
  if (series->side == Side::cpu)
    return std::make_unique<cpu::HostSeries>(bench.workspace(), kernel, team, tuning);

  const std::string_view name = series->name;
  gpu::Site& site = series->data == Data::pinned ? bench.site_with_pinned_copy() : bench.site();
  if (name == "gpu/kernel") return gpu::kernel_only(site, kernel);
  if (name == "gpu/resident") return gpu::resident(site, kernel);
  if (name == "gpu/pageable") return gpu::pageable(site, kernel);
  if (name == "gpu/pinned") return gpu::pinned(site, kernel);
  if (name == "gpu/streams") return gpu::streams(site, kernel, tuning);
  if (name == "gpu/streams-pageable") return gpu::streams_pageable(site, kernel, tuning);
  if (name == "gpu/zero-copy") return gpu::zero_copy(site, kernel, tuning);
  if (name == "gpu/registered") return gpu::registered(site, kernel, tuning);
  if (name == "gpu/staged") return gpu::staged(site, kernel, team, tuning);
  const auto host_share_for = [&](Range range) -> gpu::HostShare {
    auto executor = std::make_shared<cpu::Executor>(bench.workspace(), host_kernel, team, range,
                                                    Tuning{.beyond_cache = tuning.beyond_cache});
    return [executor](const Pointers& buffers) { executor->run(buffers); };
  };
  return gpu::hybrid(site, kernel, host_share_for, tuning);
}

}  // namespace breakeven
