#include "harness/measure/contender.hpp"

#include "common/language.hpp"
#include "cpu/host_series.hpp"
#include "cpu/isa.hpp"
#include "gpu/modes.hpp"

namespace breakeven {
namespace {

bool runs_every_variant(const SeriesInfo& series) {
  return series.name == "cpu/simd" || series.data == Data::device;
}

std::string unoptimised(const Entry& entry) {
  return tr(
      "{} was built without optimisation, so its CPU times mean nothing. Build it with "
      "-DCMAKE_BUILD_TYPE=Release.",
      entry.workload->name);
}

// A contender for each variant in this type. Throws Unavailable if there is none.
std::vector<Contender> from_module(const SeriesInfo& series, const Entry& entry, const std::string& kind,
                                   Type dtype) {
  const Module& loaded = load_kernels(entry.stem, kind);
  std::vector<Contender> contenders;
  for (const Variant& variant : std::span(loaded.variants, loaded.variant_count)) {
    if (variant.kernels.of(dtype) == nullptr) continue;
    contenders.push_back({.series = &series,
                          .variant = variant.name,
                          .kernel = variant.kernels.of(dtype),
                          .library = loaded.library});
    if (!loaded.optimised) contenders.back().warning = unoptimised(entry);
  }
  if (contenders.empty())
    throw Unavailable("it has no " + kind + " kernel in " + std::string(name_of(dtype)));
  if (!runs_every_variant(series)) contenders.resize(1);
  return contenders;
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

bool has_simd(const Entry& entry) {
  return !cpu::built_isas(entry.stem).empty();
}

bool has_only_a_library(const Entry& entry) {
  return has_module(entry.stem, library_kind) && !has_simd(entry);
}

// Without a SIMD kernel, the threads run the description's loop.
Contender on_the_loop(const SeriesInfo& series, const Entry& entry, Type dtype) {
  Contender contender{.series = &series, .variant = "loop", .kernel = entry.workload->loop.of(dtype)};
  if (!load_kernels(entry.stem, "workload").optimised) {
    contender.warning = unoptimised(entry);
  } else if (!has_simd(entry) && !has_only_a_library(entry)) {
    contender.warning =
        tr("The CPU's side of {} is not tuned: its threads run the plain loop, which flatters the GPU. "
           "Build it with a simd.cpp, or in the short form.",
           entry.workload->name);
  }
  return contender;
}

// A row that says why a series is missing would be noise where the workload never has that series.
bool applies(const SeriesInfo& series, const Entry& entry) {
  if (series.name == "cpu/library") return has_module(entry.stem, library_kind);
  if (series.name == "cpu/simd") return has_simd(entry);
  return series.name != "cpu/threads" || !has_only_a_library(entry);
}

std::vector<Contender> on_cpu_side(const SeriesInfo& series, const Entry& entry, Type dtype,
                                   const Selection& selection) {
  if (!applies(series, entry))
    throw Unavailable(entry.workload->name + " has no " + std::string(series.name));
  if (series.name == "cpu/library") return from_module(series, entry, library_kind, dtype);
  if (series.name == "cpu/serial" || !has_simd(entry)) return {on_the_loop(series, entry, dtype)};
  std::vector<Contender> contenders;
  for (const std::string& isa : selection.isas) {
    for (Contender& contender : from_module(series, entry, isa, dtype)) {
      if (selection.isas.size() > 1) add_setting(contender, isa);
      contenders.push_back(contender);
    }
  }
  return contenders;
}

// A library's variants come first. Where it cannot be loaded, the workload's own kernels take the lead.
std::vector<Contender> on_gpu_side(const SeriesInfo& series, const Entry& entry, Type dtype,
                                   const Selection& selection, const gpu::Device& device) {
  const bool has_library = has_module(entry.stem, device.library_module_kind());
  const bool has_own = !has_library || has_module(entry.stem, device.module_kind());
  std::vector<Contender> contenders;
  try {
    if (has_library) contenders = from_module(series, entry, device.library_module_kind(), dtype);
  } catch (const Unavailable& error) {
    if (!has_own) throw;
    if (runs_every_variant(series))
      contenders = {{.series = &series, .variant = "library", .unavailable = error.what()}};
  }
  if (has_own && (contenders.empty() || runs_every_variant(series))) {
    const std::vector<Contender> own = from_module(series, entry, device.module_kind(), dtype);
    contenders.insert(contenders.end(), own.begin(), own.end());
  }
  if (series.side == Side::both) {
    if (has_only_a_library(entry))
      throw Unavailable("the CPU's side is a library, which cannot take a share");
    contenders[0].host_kernel = has_simd(entry)
                                    ? from_module(series, entry, selection.isas.back(), dtype)[0].kernel
                                    : entry.workload->loop.of(dtype);
  }
  return contenders;
}

}  // namespace

Tuning with_fixed(Tuning tuning, const Tuning& fixed) {
  for (const auto field : {&Tuning::threads, &Tuning::streams, &Tuning::chunk_items}) {
    if (fixed.*field > 0) tuning.*field = fixed.*field;
  }
  return tuning;
}

Knobs knobs_of(std::string_view series) {
  const bool chunks_on_streams = series.starts_with("gpu/streams") || series == "gpu/zero-copy" ||
                                 series == "gpu/registered" || series == "hybrid";
  return {.threads = series == "cpu/threads" || series == "cpu/library" || series == "gpu/staged" ||
                     series == "hybrid",
          .streams = chunks_on_streams,
          .chunk = chunks_on_streams || series == "gpu/staged"};
}

std::vector<Contender> list_contenders(const Entry& entry, Type dtype, const Selection& selection, Rig& rig) {
  std::vector<Contender> all;
  for (const SeriesInfo& series : all_series) {
    const auto& asked = selection.series;
    if (!asked.empty() && std::find(asked.begin(), asked.end(), series.name) == asked.end()) continue;
    if (asked.size() != 1 && !applies(series, entry)) continue;
    try {
      if (series.side != Side::cpu && rig.gpu() == nullptr) throw Unavailable(rig.no_gpu_reason());
      std::vector<Contender> contenders =
          series.side == Side::cpu ? on_cpu_side(series, entry, dtype, selection)
                                   : on_gpu_side(series, entry, dtype, selection, rig.gpu()->device());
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

Contender contender_for(const Entry& entry, Type dtype, const Selection& selection,
                        const std::string& variant, Rig& rig) {
  const std::vector<Contender> all = list_contenders(entry, dtype, selection, rig);
  const auto named =
      std::find_if(all.begin(), all.end(), [&](const Contender& one) { return one.variant == variant; });
  return named != all.end() ? *named : all.front();
}

std::string_view usual_cpu_series(const Entry& entry) {
  return has_module(entry.stem, library_kind) ? "cpu/library" : "cpu/threads";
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
  row.passes_peak = subject.dtype == "f64" && library != nullptr && library().passes_f64_peak;
  row.bytes = traffic.read_bytes + traffic.written_bytes;
  row.written_bytes = traffic.written_bytes;
  row.working_set_bytes = traffic.working_set_bytes;
  row.upload_bytes = crosses_bus ? traffic.upload_bytes : 0;
  row.download_bytes = crosses_bus ? traffic.written_bytes : 0;
  return row;
}

std::unique_ptr<Series> Contender::make(Bench& bench, const Tuning& tuning) const {
  if (!unavailable.empty()) throw Unavailable(unavailable);
  const Index threads = std::max<Index>(1, tuning.threads);
  if (series->name == "cpu/library")
    return std::make_unique<cpu::LibrarySeries>(bench.workspace(), kernel, bench.rig().pool(), threads);
  Workers& team = bench.rig().pool().team(threads);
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
