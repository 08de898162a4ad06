// The first screen.
#include "common/language.hpp"
#include "common/text.hpp"
#include "harness/report/chapters/chapters.hpp"
#include "harness/report/chapters/plotting.hpp"
#include "harness/report/summary.hpp"

namespace breakeven {
namespace {

Chart overview_chart(const Results& results) {
  Bars bars{.x = {tr("speed-up over the best CPU"), Quantity::ratio}};
  std::map<std::string, std::size_t> key_of_scenario;
  for (const Rows& rows : rows_by_subject(results)) {
    const Subject& subject = rows.subject();
    Bars::Row& row = bars.rows.emplace_back(Bars::Row{.label = subject.label(), .text = tr("no verdict")});
    // The largest size of the first scenario that has any.
    Index size = 0;
    for (const Scenario& scenario : rows.scenarios()) {
      const std::vector<Duel> duels = rows.duels(scenario.rivals, scenario.allows);
      if (size == 0 && !duels.empty()) size = static_cast<Index>(duels.back().size);
      if (!rows.duel_at(size, scenario.rivals, scenario.allows)) continue;
      const Measurement& gpu = *rows.fastest_at(size, scenario.allows);
      const auto [entry, is_new] = key_of_scenario.try_emplace(scenario.name, bars.keys.size());
      if (is_new) bars.keys.push_back(key_of(scenario));
      bars.keys[entry->second].source = row.source = gpu.source;
      row.bars.push_back({entry->second, 0, time_of(*rows.fastest_at(size, scenario.rivals)) / time_of(gpu)});
      row.text = count_text(size);
    }
  }
  return {"overview",
          tr("Each workload at its largest size, which stands at the right. To the right of the line, the "
             "GPU is faster."),
          bars};
}

}  // namespace

void add_overview(Document& document, const Results& results) {
  if (!results.measurements.empty()) document.add(Heading{1, tr("Verdicts")});
  document.say(results.imported
                   ? named_machine_text(results.machine)
                   : tr("CPU: {}. GPU: {}.", cpu_text(results.machine.cpu),
                        gpu_text(results.prediction.empty() ? results.machine : gpu_machine(results))));
  const auto add_verdicts = [&](bool against_serial, const char* name, const std::string& caption) {
    Table table = verdict_table(results, against_serial);
    table.name = name;
    table.caption = sentences({caption, tr("Each size is in its workload's own unit."), marks_note(results)});
    document.add(std::move(table));
  };
  add_verdicts(
      false, "verdicts",
      tr("Who wins against the best CPU series, and from which size, within the sizes of this run."));
  for (const std::string& warning : results.warnings) document.warn(tr("Warning: {}", retranslated(warning)));
  const std::vector<Rows> subjects = rows_by_subject(results);
  for (const Rows& rows : subjects) {
    if (!missing_rows(results, rows, Status::wrong).empty() ||
        !missing_rows(results, rows, Status::failed).empty())
      document.warn(tr("Some series of {} gave no right result, and have no time.", rows.subject().label()));
  }
  document.add(overview_chart(results));
  add_verdicts(true, "verdicts against serial",
               tr("Who wins against the serial CPU, a baseline that flatters the GPU."));
  document.refer_to_figures();
  if (!results.verdicts.empty() && subjects.size() > 1) return;
  for (const Rows& rows : subjects)
    document.say(tr("{}: {}", rows.subject().label(), conclusion(results, rows)));
}

}  // namespace breakeven
