// The machine, the build and the command.
#include "common/language.hpp"
#include "common/text.hpp"
#include "harness/report/chapters/chapters.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {

void add_set_up(Document& document, const Results& results) {
  Table table{.caption = tr("The machine and the build."),
              .columns = {{tr("item"), false}, {tr("in this run"), false}},
              .name = "set-up"};
  const auto add = [&](const std::string& item, const std::string& value) {
    if (!trimmed(value).empty()) table.rows.push_back({item, value});
  };
  const auto add_gpu = [&](const std::string& item, const Machine& machine) {
    add(item, gpu_text(machine));
    if (!machine.gpu) return;
    if (machine.gpu->memory_bytes > 0)
      add(tr("GPU memory size"), bytes_text(static_cast<double>(machine.gpu->memory_bytes)));
    add(tr("driver"), machine.gpu->driver);
  };
  const Machine& machine = results.machine;
  add("CPU", cpu_text(machine.cpu));
  if (machine.cpu.memory_bytes > 0)
    add(tr("host memory size"), bytes_text(static_cast<double>(machine.cpu.memory_bytes)));
  add(tr("system"), machine.cpu.system);
  add(tr("CPU governor"), machine.cpu.governor);
  if (machine.gpu || !results.imported) add_gpu("GPU", machine);
  if (results.recording) add_gpu(tr("{} (recorded)", "GPU"), results.recording->machine);
  for (const auto& [name, value] : machine.build) add(std::string(translated(name)), retranslated(value));
  for (const std::string& input : results.inputs) add(tr("data"), retranslated(input));
  if (results.inputs.empty() && results.prediction.empty() && !results.measurements.empty())
    add(tr("data"), tr("generated from seed {}", results.seed));
  if (results.nodes.empty()) add(tr("date"), results.date);
  std::map<Index, std::vector<std::string>> workloads_by_node;
  for (const Measurement& row : results.measurements) {
    std::vector<std::string>& names = workloads_by_node[row.node];
    if (names.empty() || names.back() != row.workload) names.push_back(row.workload);
  }
  for (const auto& [node, names] : workloads_by_node) {
    if (node >= 1 && node <= std::ssize(results.nodes))
      add(tr("node {}", node), tr("{}: {}", results.nodes[node - 1].date, listed(names)));
  }
  add("breakeven", results.version);
  document.add(Heading{1, tr("Set-up")});
  if (!results.command.empty()) document.say(tr("This command repeats the run:"));
  document.add(Paragraph{results.command, Paragraph::Kind::code});
  document.add(table);
  document.add(role_table(results));
}

}  // namespace breakeven
