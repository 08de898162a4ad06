#include "tests/support/test_rig.hpp"

#include "common/parameters.hpp"
#include "cpu/isa.hpp"

namespace breakeven::testing {

bool on_real_gpu = false;

std::filesystem::path plugin_folder() {
  return installation_root() / "lib" / "breakeven-tests";
}

const Catalogue& catalogue() {
  static const Catalogue all({plugin_folder().string()});
  return all;
}

bool has_workload(std::string_view name) {
  const std::vector<Entry>& entries = catalogue().entries();
  return std::any_of(entries.begin(), entries.end(),
                     [&](const Entry& entry) { return entry.workload->name == name; });
}

Selection all_isas(std::vector<std::string> series) {
  return {.series = std::move(series), .isas = cpu::built_isas(module_folder() / "probe")};
}

void DeviceTest::SetUp() {
  if (rig().gpu() == nullptr) GTEST_SKIP() << "no GPU, since " << rig().no_gpu_reason();
}

// Never destroyed: at exit, the CUDA runtime may be gone before it.
Rig& DeviceTest::rig() {
  static Rig* const shared =
      on_real_gpu ? new Rig({.isa = cpu::choose_isa("")}, {}) : StandInRig().rig.release();
  return *shared;
}

std::vector<Contender> DeviceTest::contenders(const std::string& workload, Type dtype) {
  std::vector<Contender> all = list_contenders(catalogue().find(workload), dtype, all_isas(), rig());
  std::erase_if(
      all, [](const Contender& contender) { return on_real_gpu && contender.series->side == Side::cpu; });
  return all;
}

StandInRig::StandInRig(StandInDevice::Script script, Index cap_bytes) {
  auto owned = std::make_unique<StandInDevice>();
  device = owned.get();
  device->script = script;
  rig = std::make_unique<Rig>(Hardware{.isa = cpu::choose_isa(""), .device_memory_bytes = cap_bytes},
                              Selection{}, std::move(owned));
}

TestCase::TestCase(Rig& rig, const std::string& workload, Index size, const Params& params,
                   const Source& source, const std::vector<Shape>& shapes, Type dtype)
    : entry(catalogue().find(workload)),
      subject{workload,
              std::string(name_of(
                  entry.workload->loop.of(dtype) != nullptr ? dtype : dtypes_of(*entry.workload).front())),
              params},
      request(request_for(*entry.workload, subject, size, shapes)),
      bench(rig, *entry.workload, request, source) {}

Contender TestCase::contender(const std::string& series) {
  return list_contenders(entry, request.dtype, all_isas({series}), bench.rig()).at(0);
}

Measurement TestCase::check(const Contender& contender, const Tuning& tuning) {
  return check_contender(bench, contender, {.subject = subject, .size = request.size, .tuning = tuning});
}

}  // namespace breakeven::testing
