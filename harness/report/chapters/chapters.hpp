// What a report says. Each part adds what the results allow, and nothing where they allow nothing.
#pragma once

#include "harness/analysis/rows.hpp"
#include "harness/report/document.hpp"

namespace breakeven {

/// In the current language. It analyses each run afresh. Several are compared first, and then have a part
/// each.
Document compose_report(const std::vector<Results>& files, const std::string& title = "");

void add_overview(Document& document, const Results& results);
void add_set_up(Document& document, const Results& results);
void add_method(Document& document, const Results& results);
void add_workload(Document& document, const Results& results, const Rows& rows);
void add_across_workloads(Document& document, const Results& results);
void add_sweeps(Document& document, const Results& results);
void add_probe(Document& document, const Results& results);
void add_machines(Document& document, const std::vector<Results>& runs);

/// Its number, and its machine.
std::string run_title(const std::vector<Results>& runs, std::size_t run);

}  // namespace breakeven
