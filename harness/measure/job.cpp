#include "harness/measure/job.hpp"

#include "common/results_fields.hpp"

namespace breakeven {

inline Names names(Type /*tag*/) {
  return {"f32", "f64", "extended", "u8", "i32", "i64"};
}
inline Names names(Job::Task /*tag*/) {
  return {"describe", "probe", "sweep", "verify", "compute", "one_shot"};
}
inline Names names(Message::Kind /*tag*/) {
  return {"working", "row", "size_done", "warning", "machine", "error", "finished"};
}

void fields(auto field, SharedArrayRef& array) {
  field("descriptor", array.descriptor);
  field("type", array.type);
  field("shape", array.shape);
}

void fields(auto field, Job& job) {
  field("task", job.task);
  field("isa", job.hardware.isa);
  field("device", job.hardware.device);
  field("device_memory_bytes", job.hardware.device_memory_bytes);
  field("no_gpu_reason", job.hardware.no_gpu_reason);
  field("gpu_name", job.hardware.gpu_name);
  field("plugins", job.plugins);
  field("largest_bytes", job.probe.largest_bytes);
  field("brief", job.probe.brief);
  field("asked_bytes", job.probe.asked_bytes);
  field("subject", job.subject);
  field("series", job.selection.series);
  field("threads", job.selection.threads);
  field("streams", job.selection.streams);
  field("chunks", job.selection.chunks);
  field("isas", job.selection.isas);
  field("sizes", job.sizes);
  field("sizes_were_asked", job.sizes_were_asked);
  field("seed", job.seed);
  field("cache", job.cache);
  field("measures_energy", job.measures_energy);
  field("repeat", job.repeat);
  field("budget_s", job.budget_s);
  field("run_left_s", job.run_left_s);
  field("spare_s", job.spare_s);
  field("tuning", job.tuning);
  field("checks", job.checks);
  field("variant", job.variant);
  field("inputs", job.inputs);
  field("outputs", job.outputs);
  field("crashed", job.crashed);
  field("hung", job.hung);
  field("slow", job.slow);
}

void fields(auto field, Message& message) {
  field("kind", message.kind);
  field("text", message.text);
  field("status", message.status);
  field("row", message.row);
  field("machine", message.machine);
  field("probe", message.probe);
}

namespace {

template <class Record>
Record decode(std::string_view line) {
  Record record;
  json::read(json::Parsed::parse(line), record);
  return record;
}

}  // namespace

std::string encode(const Job& job) {
  return json::dump(json::write(job)) + "\n";
}
std::string encode(const Message& message) {
  return json::dump(json::write(message)) + "\n";
}
Job decode_job(std::string_view line) {
  return decode<Job>(line);
}
Message decode_message(std::string_view line) {
  return decode<Message>(line);
}

void carry_over(const Measurement& row, Job& job) {
  // The next size can be eight times the work.
  constexpr double slow_s = 0.125;
  if (row.reason.starts_with(stopped_for_silence)) job.hung.push_back(row);
  if (!job.sizes_were_asked && row.median_s.value_or(0) >= slow_s) job.slow.push_back(row);
}

}  // namespace breakeven
