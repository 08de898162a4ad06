#include <fmt/format.h>

#include "common/differences.hpp"
#include "common/parameters.hpp"
#include "common/text.hpp"
#include "cpu/isa.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/sweep_plan.hpp"
#include "harness/report/terminal.hpp"

namespace breakeven {
namespace {

constexpr double job_effort_s = 2;

// One contender's cases, summed up.
struct Tally {
  Measurement first;
  Index passed = 0;
  Index faulty = 0;
  double max_error = 0;
  std::string fault;

  void add(const Measurement& row) {
    if (row.status == Status::ok) ++passed;
    max_error = std::max(max_error, row.max_error.value_or(0));
    if (row.status != Status::wrong && row.status != Status::failed) return;
    if (faulty++ == 0 || tells_more(row.reason, fault))
      fault = (row.status == Status::wrong ? "WRONG: " : "FAILED: ") + row.reason;
  }
};

void count_row(std::vector<Tally>& tallies, const Measurement& row) {
  auto tally = std::find_if(tallies.begin(), tallies.end(),
                            [&](const Tally& t) { return same_contender(t.first, row); });
  if (tally == tallies.end()) tally = tallies.insert(tallies.end(), Tally{row});
  tally->add(row);
}

// After a crash a new child starts over, without the contender that was to blame.
std::vector<Tally> verify(Job job, Watch watch) {
  for (;;) {
    std::vector<Tally> tallies;
    watch.on_message = [&](const Message& message) {
      if (message.kind == Message::Kind::row && message.row) count_row(tallies, *message.row);
    };
    std::optional<Fault> fault = run_child(job, watch);
    if (fault) {
      fault->row.reason =
          fmt::format("{} at size {}: {}", fault->row.label(), fault->row.size, fault->row.reason);
      job.crashed.push_back(fault->row);
      if (!fault->row.series.empty()) continue;
      job.crashed.back().series = "reference";
    }
    for (const Measurement& row : job.crashed) count_row(tallies, row);
    return tallies;
  }
}

std::vector<Job> plan_jobs(const Options& options, const std::vector<Entry>& entries, const Inputs& inputs) {
  Job job = job_from(options);
  job.task = Job::Task::verify;
  job.inputs = inputs.refs();
  std::vector<Job> jobs;
  for (const Entry& entry : entries) {
    const Workload& workload = *entry.workload;
    if (const auto isas = cpu::built_isas(entry.stem); options.isa.empty() && !isas.empty())
      job.selection.isas = isas;
    job.sizes = asked_sizes(options, workload, inputs);
    if (job.sizes.empty() && !inputs.empty()) job.sizes = {inputs.fit(workload).size};
    std::vector<Type> dtypes = choose_dtypes(options, workload);
    if (dtypes.empty()) dtypes = inputs.empty() ? dtypes_of(workload) : std::vector{inputs.dtype()};
    for (const Type dtype : dtypes) {
      // Without sizes of the user's, the parameters that are left open go through their tested values.
      for (const Subject& subject : subjects_for(workload, dtype, options, inputs, !job.sizes.empty())) {
        for (const Index size : job.sizes)
          inputs.check_values(plan_problem(workload, request_for(workload, subject, size, inputs.shapes())));
        job.subject = subject;
        jobs.push_back(job);
      }
    }
  }
  return jobs;
}

Table table_of(const std::vector<Tally>& tallies, const std::string& no_gpu_reason) {
  Table table{
      .columns = {{"series", false}, {"variant", false}, {"cases"}, {"largest error"}, {"result", false}}};
  for (const Tally& tally : tallies) {
    const Index cases = tally.passed + tally.faulty;
    if (cases == 0 && tally.first.reason == no_gpu_reason) continue;
    const std::string result =
        tally.faulty > 0 ? fmt::format("{} of them {}", tally.faulty, tally.fault) : "ok";
    table.rows.push_back({tally.first.name(), tally.first.variant, std::to_string(cases),
                          tally.passed > 0 && tally.faulty == 0 ? fmt::format("{:.1e}", tally.max_error) : "",
                          cases == 0 ? "skipped: " + tally.first.reason : result});
  }
  return table;
}

}  // namespace

int verify_command(const Options& options) {
  const Catalogue catalogue(options.plugins);
  const std::vector<Entry> entries = choose_workloads(options, catalogue, true);
  const Inputs inputs = read_inputs(options, entries);
  std::vector<Job> jobs = plan_jobs(options, entries, inputs);
  Watch watch = watch_from(options);
  for (const std::string& line : inputs.descriptions()) tell("Read " + line);

  catch_interrupts();
  Progress progress(job_effort_s * static_cast<double>(jobs.size()), 0);
  const Results survey = survey_machine(options, job_from(options), watch, progress);
  if (!survey.machine.gpu && demands_gpu(options))
    throw Unavailable("there is no GPU to run on, since " + survey.machine.no_gpu_reason);
  progress.clear();
  print(machine_text(survey));
  watch.on_tick = [&] { progress.draw(); };
  Index passed = 0;
  Index faulty = 0;
  for (Job& job : jobs) {
    job.hardware.no_gpu_reason = survey.machine.no_gpu_reason;
    progress.begin_step(job_effort_s);
    progress.begin_stage(job.subject.label());
    const std::vector<Tally> tallies = verify(job, watch);
    progress.clear();
    print(fmt::format("\n{}\n{}", printable(job.subject.label()),
                      table_text(table_of(tallies, job.hardware.no_gpu_reason))));
    for (const Tally& tally : tallies) {
      passed += tally.passed;
      faulty += tally.faulty;
    }
  }
  if (passed + faulty == 0) throw Unavailable("none of these series can run here");
  const std::string unchecked = survey.machine.gpu ? "" : " The GPU's series were not checked.";
  print(faulty == 0
            ? fmt::format("\nAll {} cases agree with the reference.{}\n", grouped_digits(passed), unchecked)
            : fmt::format("\n{} of {} cases do not agree with the reference.{}\n", grouped_digits(faulty),
                          grouped_digits(passed + faulty), unchecked));
  return faulty == 0 ? 0 : 1;
}

}  // namespace breakeven
