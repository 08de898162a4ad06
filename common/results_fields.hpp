// The names that the result records have in JSON.
#pragma once

#include "common/json.hpp"
#include "common/results.hpp"

namespace breakeven {

using Names = std::vector<std::string_view>;
inline constexpr json::Sparse sparse;

inline Names names(Mapped /*tag*/) {
  return {"none", "outputs", "read-once", "all"};
}
inline Names names(Phase /*tag*/) {
  return {"upload", "kernel", "download"};
}
inline Names names(Status /*tag*/) {
  return {"ok", "skipped", "wrong", "failed"};
}
inline Names names(Origin /*tag*/) {
  return {"measured", "recorded", "predicted"};
}
inline Names names(Outcome /*tag*/) {
  return {"crossover", "cpu_always", "gpu_always", "window", "undecided"};
}

inline Names names(ImportedAs /*tag*/) {
  return {"plain", "serial", "without copies"};
}
inline Names names(ColumnRole /*tag*/) {
  return {"remark", "size", "series", "time", "part of a time", "parameter", "setting", "rate", "check"};
}
inline Names names(Cache /*tag*/) {
  return {"warm", "cold"};
}
inline Names names(Cost /*tag*/) {
  return {"unknown",       "start-up",   "launch",      "latency", "bus",     "copying",
          "device memory", "arithmetic", "host memory", "fixed",   "per item"};
}

void fields(auto field, Subject& subject) {
  field("workload", subject.workload);
  field("dtype", subject.dtype);
  field("params", subject.params);
}

void fields(auto field, Tuning& tuning) {
  field("threads", tuning.threads, sparse);
  field("streams", tuning.streams, sparse);
  field("chunk_items", tuning.chunk_items, sparse);
  field("slot_bytes", tuning.slot_bytes, sparse);
  field("gpu_share", tuning.gpu_share, sparse);
  field("mapped", tuning.mapped, sparse);
  field("beyond_cache", tuning.beyond_cache, sparse);
  field("together", tuning.together, sparse);
}

void fields(auto field, Span& span) {
  field("stream", span.stream);
  field("phase", span.phase);
  field("start_s", span.start_s);
  field("end_s", span.end_s);
}

void fields(auto field, Phases& phases) {
  field("upload_s", phases.upload_s);
  field("kernel_s", phases.kernel_s);
  field("download_s", phases.download_s);
  field("overlap", phases.overlap);
  field("traced_s", phases.traced_s);
}

void fields(auto field, Measurement& row) {
  fields(field, static_cast<Subject&>(row));
  field("size", row.size);
  field("series", row.series);
  field("variant", row.variant);
  field("setting", row.setting, sparse);
  field("imported_as", row.imported_as, sparse);
  field("source", row.source);
  field("status", row.status);
  field("reason", row.reason);
  field("median_s", row.median_s);
  field("flops", row.flops);
  field("bytes", row.bytes);
  field("written_bytes", row.written_bytes);
  field("working_set_bytes", row.working_set_bytes);
  field("upload_bytes", row.upload_bytes);
  field("download_bytes", row.download_bytes);
  field("passes_peak", row.passes_peak, sparse);
  field("limit", row.limit, sparse);
  field("limit_share", row.limit_share, sparse);
  field("tuning", row.tuning, sparse);
  field("phases", row.phases, sparse);
  field("setup_s", row.setup_s, sparse);
  field("first_call_s", row.first_call_s, sparse);
  field("checked_values", row.checked_values, sparse);
  field("check_sampled", row.check_sampled, sparse);
  field("max_error", row.max_error, sparse);
  field("mean_error", row.mean_error, sparse);
  field("clock_hz", row.clock_hz, sparse);
  field("throttled_by", row.throttled_by, sparse);
  field("cpu_energy_j", row.cpu_energy_j, sparse);
  field("gpu_energy_j", row.gpu_energy_j, sparse);
  field("node", row.node, sparse);
  field("calls_per_sample", row.calls_per_sample, sparse);
  field("samples_s", row.samples_s);
  field("timeline", row.timeline, sparse);
}

void fields(auto field, Finding& finding) {
  field("outcome", finding.outcome);
  field("size", finding.size);
  field("low", finding.low);
  field("high", finding.high);
}

void fields(auto field, Verdict& verdict) {
  fields(field, static_cast<Subject&>(verdict));
  field("scenario", verdict.scenario);
  field("series", verdict.series, sparse);
  field("source", verdict.source);
  fields(field, static_cast<Finding&>(verdict));
  field("against_serial", verdict.against_serial, sparse);
  field("deciding_cost", verdict.deciding_cost);
  field("remedies", verdict.remedies, sparse);
  field("reason", verdict.reason);
}

void fields(auto field, Reuse& reuse) {
  fields(field, static_cast<Subject&>(reuse));
  field("size", reuse.size);
  field("source", reuse.source);
  field("cpu_s", reuse.cpu_s);
  field("resident_s", reuse.resident_s);
  field("transfers_s", reuse.transfers_s);
  field("calls", reuse.calls);
}

void fields(auto field, Intensity& intensity) {
  field("workload", intensity.workload);
  field("dtype", intensity.dtype);
  field("scenario", intensity.scenario);
  field("size", intensity.size);
  field("source", intensity.source);
  field("flops_per_byte", intensity.flops_per_byte);
}

void fields(auto field, Curve& curve) {
  field("x", curve.x);
  field("median_s", curve.median_s);
  field("best_s", curve.best_s);
}

void fields(auto field, Advice& advice) {
  field("topic", advice.topic);
  field("question", advice.question);
  field("text", advice.text);
}

void fields(auto field, Probe& probe) {
  field("figures", probe.figures);
  field("curves", probe.curves);
  field("advice", probe.advice);
}

void fields(auto field, HostInfo& host) {
  field("name", host.name);
  field("isa", host.isa);
  field("threads", host.threads);
  field("cache_bytes", host.cache_bytes);
  field("memory_bytes", host.memory_bytes);
  field("huge_pages", host.huge_pages);
  field("system", host.system);
  field("governor", host.governor, sparse);
}

void fields(auto field, DeviceInfo& device) {
  field("name", device.name);
  field("compute_capability", device.compute_capability);
  field("multiprocessors", device.multiprocessors);
  field("memory_bytes", device.memory_bytes);
  field("cache_bytes", device.cache_bytes);
  field("integrated", device.integrated);
  field("driver", device.driver);
  field("cuda_runtime", device.cuda_runtime);
  field("link_generation", device.link_generation, sparse);
  field("link_width", device.link_width, sparse);
  field("max_link_width", device.max_link_width, sparse);
  field("max_clock_hz", device.max_clock_hz, sparse);
  field("other_processes", device.other_processes, sparse);
  field("has_machine_code", device.has_machine_code);
}

void fields(auto field, Machine& machine) {
  field("cpu", machine.cpu);
  field("gpu", machine.gpu);
  field("no_gpu_reason", machine.no_gpu_reason, sparse);
  field("build", machine.build);
}

void fields(auto field, Recording& recording) {
  field("date", recording.date);
  field("machine", recording.machine);
  field("limits", recording.limits);
  field("probe", recording.probe);
}

void fields(auto field, Node& node) {
  field("shard", node.shard, sparse);
  field("shard_count", node.shard_count, sparse);
  field("date", node.date);
  field("machine", node.machine);
  field("probe", node.probe);
  field("recording", node.recording, sparse);
}

void fields(auto field, WorkloadInfo& info) {
  field("family", info.family);
  field("formula", info.formula);
  field("unit", info.unit);
}

void fields(auto field, ColumnUse& column) {
  field("name", column.name);
  field("role", column.role);
  field("series", column.series, sparse);
  field("note", column.note, sparse);
}

void fields(auto field, Results& results) {
  field("format", results.format);
  field("version", results.version);
  field("date", results.date);
  field("command", results.command);
  field("plan", results.plan, sparse);
  field("shard", results.shard, sparse);
  field("shard_count", results.shard_count, sparse);
  field("unfinished", results.unfinished, sparse);
  field("seed", results.seed);
  field("cache", results.cache);
  field("inputs", results.inputs, sparse);
  field("input_checksums", results.input_checksums, sparse);
  field("imported", results.imported, sparse);
  field("columns", results.columns, sparse);
  field("work_unit", results.work_unit, sparse);
  field("prediction", results.prediction, sparse);
  field("machine", results.machine);
  field("limits", results.limits);
  field("recording", results.recording, sparse);
  field("usage", results.usage);
  field("warnings", results.warnings);
  field("workloads", results.workloads);
  field("verdicts", results.verdicts);
  field("reuse", results.reuse, sparse);
  field("intensity", results.intensity, sparse);
  field("model", results.model, sparse);
  field("probe", results.probe);
  field("nodes", results.nodes, sparse);
  field("measurements", results.measurements);
}

}  // namespace breakeven
