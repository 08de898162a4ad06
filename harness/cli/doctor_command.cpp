#include <fmt/format.h>

#include <thread>

#include "common/text.hpp"
#include "cpu/host.hpp"
#include "cpu/isa.hpp"
#include "harness/analysis/diagnosis.hpp"
#include "harness/cli/build_info.hpp"
#include "harness/cli/commands.hpp"
#include "harness/report/lines.hpp"

namespace breakeven {
namespace {

std::vector<Check> check_build(const Machine& machine) {
  const std::string best = cpu::supported_isas().back();
  return {{"build",
           fmt::format("{}, {}; CUDA: {}", machine.build.at("build type"), machine.build.at("C++ compiler"),
                       machine.build.at("CUDA compiler")),
           build_warning()},
          {"SIMD", "kernels for " + machine.cpu.isa,
           best == machine.cpu.isa
               ? ""
               : "This CPU has " + best + ", which is faster. Run ./run build on this machine."}};
}

// Loading a CUDA library starts no context.
std::vector<Check> check_libraries(const Machine& machine) {
  std::vector<Check> checks;
  const Catalogue catalogue;
  for (const Entry& entry : catalogue.entries()) {
    for (const char* kind : {library_kind, cuda_library_kind}) {
      if (!has_module(entry.stem, kind) || (kind == cuda_library_kind && !machine.gpu)) continue;
      try {
        const auto describe = load_kernels(entry.stem, kind).library;
        const Library library = describe != nullptr ? describe() : Library{"its own"};
        checks.push_back({entry.workload->name, library.name + " " + library.version, library.warning});
      } catch (const Unavailable& error) {
        checks.push_back({entry.workload->name, error.what(),
                          "Its rows will be skipped. Put the library's folder on LD_LIBRARY_PATH."});
      }
    }
  }
  if (!has_module(module_folder() / "gemm", library_kind))
    checks.push_back(
        {"gemm", "no OpenBLAS", "The CPU's side lacks its library. Install OpenBLAS, and build again."});
  return checks;
}

}  // namespace

int doctor_command(const Options& options) {
  const cpu::LoadMeter load;
  Progress progress(1, 0);
  const Machine machine = survey_machine(options, job_from(options), watch_from(options), progress).machine;
  std::this_thread::sleep_for(std::chrono::seconds(1));
  progress.clear();
  Index troubles = 0;
  for (const auto& checks : {check_machine(machine, load.cores_used_by_others()), check_build(machine),
                             check_libraries(machine)}) {
    for (const Check& check : checks) {
      print(fmt::format("{:5}{:10} {}\n", check.trouble.empty() ? "ok" : "MEND", check.topic,
                        printable(check.found)));
      if (check.trouble.empty()) continue;
      ++troubles;
      for (const std::string& line : wrapped(printable(check.trouble), 84, columns_of))
        print(fmt::format("{:16}{}\n", "", line));
    }
  }
  print(troubles == 0 ? "\nNothing here stands in the way of a fair comparison.\n"
                      : fmt::format("\n{} to mend.\n", troubles));
  return 0;
}

}  // namespace breakeven
