// One subject over its sizes, within the budget.
#include <fmt/format.h>

#include <cmath>

#include "common/parameters.hpp"
#include "harness/measure/effort.hpp"
#include "harness/measure/mistakes.hpp"
#include "harness/measure/race.hpp"
#include "harness/measure/tasks.hpp"

namespace breakeven {
namespace {

double work_in(const Problem& problem) {
  return static_cast<double>(traffic_of(problem).working_set_bytes) + problem.flops;
}

class Sweep {
 public:
  Sweep(const Job& job, Rig& rig, const Entry& entry, const Send& send)
      : job_(job),
        rig_(rig),
        workload_(*entry.workload),
        send_(send),
        data_(job),
        contenders_(list_contenders(entry, parse_dtype(job.subject.dtype), job.selection, rig)),
        tunings_(contenders_.size()) {
    for (const Index size : job.sizes) efforts_s_.push_back(effort_s(plan_problem(workload_, request(size))));
  }

  void run() {
    name_libraries();
    look_for_mistakes(Side::cpu);
    for (std::size_t step = 0; step < job_.sizes.size(); ++step) {
      Measurement marker{job_.subject};
      marker.size = job_.sizes[step];
      send_({.kind = Message::Kind::working, .row = marker});
      std::vector<Measurement> rows = rows_at(step);
      // Not before: the check would load the kernels, which is part of the first call's time.
      if (step == 0 && look_for_mistakes(Side::gpu)) rows = rows_at(step);
      if (step == 0) add_faults_at_an_odd_size(rows);
      for (const Measurement& row : rows) send_({.kind = Message::Kind::row, .row = row});
      send_({.kind = Message::Kind::size_done, .row = marker});
    }
  }

 private:
  [[nodiscard]] Request request(Index size) const {
    return request_for(workload_, job_.subject, size, data_.shapes());
  }

  bool look_for_mistakes(Side side) {
    return mark_mistakes(rig_, workload_, canary_cases(workload_, job_.subject).front(), side, contenders_,
                         announcer(job_, job_.subject, job_.sizes.front(), send_));
  }

  // Powers of two never reach a kernel's tail. `rows` has one for each contender.
  void add_faults_at_an_odd_size(std::vector<Measurement>& rows) {
    if (!std::ranges::all_of(job_.sizes, [](Index size) { return (size & (size - 1)) == 0; })) return;
    const CheckCase check = canary_cases(workload_, job_.subject).front();
    const Announce announce = announcer(job_, job_.subject, job_.sizes.front(), send_);
    Bench bench(rig_, workload_, request_for(workload_, job_.subject, check.size), check.source);
    std::set<Kernel> tried;
    for (std::size_t number = 0; number < contenders_.size(); ++number) {
      const Contender& contender = contenders_[number];
      if (!rows[number].is_timed() || !tried.insert(contender.kernel).second || !announce(rows[number]))
        continue;
      Measurement row = check_contender(bench, contender, check);
      if (row.status == Status::wrong) rows.push_back(std::move(row));
    }
  }

  void name_libraries() const {
    Machine machine;
    for (const Contender& contender : contenders_) {
      send_({.text = contender.warning});
      if (contender.library == nullptr) continue;
      const Library library = contender.library();
      if (machine.build.emplace(library.name, library.version).second) send_({.text = library.warning});
    }
    send_({.kind = Message::Kind::machine, .machine = machine});
  }

  // Empty if the series of that earlier row goes on to this problem.
  [[nodiscard]] std::string why_too_slow(const Measurement& earlier, const Problem& problem) const {
    const double call_s = earlier.median_s.value_or(0);
    const std::string size = count_text(earlier.size);
    if (call_s >= 0.5)
      return fmt::format("a call took over half a second at size {}; name larger sizes with --sizes", size);
    const double growth = work_in(problem) / work_in(plan_problem(workload_, request(earlier.size)));
    if (job_.budget_s > 0 && call_s * growth > 1)
      return fmt::format(
          "a call would take over a second, judging by size {}; name larger sizes with --sizes", size);
    return "";
  }

  // The row before any work: ok only if it is worth trying.
  [[nodiscard]] Measurement blank_row(std::size_t number, Index size, const Problem& problem) const {
    Measurement row = contenders_[number].row(job_.subject, size, problem);
    const auto mark = [&](Status status, const std::string& reason) {
      if (reason.empty() || row.status != Status::ok) return;
      row.status = status;
      row.reason = reason;
    };
    mark(Status::skipped, contenders_[number].unavailable);
    mark(Status::wrong, contenders_[number].mistake);
    for (const Measurement& slow : job_.slow) {
      if (slow.size < size && same_contender(slow, row)) mark(Status::skipped, why_too_slow(slow, problem));
    }
    for (const auto* earlier : {&job_.crashed, &job_.hung}) {
      for (const Measurement& fault : *earlier) {
        if (!fault.series.empty() && !same_contender(fault, row)) continue;
        if (fault.size == size) mark(Status::failed, fault.reason);
        if (fault.size < size && earlier == &job_.hung)
          mark(Status::skipped, "it hung at size " + count_text(fault.size));
      }
    }
    return row;
  }

  std::vector<Measurement> rows_at(std::size_t step) {
    const Index size = job_.sizes[step];
    const Problem problem = plan_problem(workload_, request(size));
    std::vector<Measurement> rows;
    for (std::size_t number = 0; number < contenders_.size(); ++number)
      rows.push_back(blank_row(number, size, problem));
    if (std::none_of(rows.begin(), rows.end(),
                     [](const Measurement& row) { return row.status == Status::ok; }))
      return rows;
    try {
      return race(step, problem, rows);
    } catch (const Unavailable& error) {
      for (Measurement& row : rows) {
        if (row.status != Status::ok) continue;
        row.status = Status::skipped;
        row.reason = error.what();
      }
      return rows;
    }
  }

  // Throws Unavailable if even the fewest samples would overrun the budget, judging by the last size.
  [[nodiscard]] double allowance_s(std::size_t step, double needed_s) const {
    if (job_.budget_s <= 0) return efforts_s_[step];
    const double spent_s = now_s() - start_s_;
    const double left_s = job_.budget_s - spent_s;
    if (step > 0 && needed_s > left_s + job_.spare_s) throw Unavailable(budget_spent);
    double remaining_s = 0;
    double reserved_s = 0;
    for (std::size_t later = step; later < efforts_s_.size(); ++later) {
      remaining_s += efforts_s_[later];
      reserved_s += least_cost_s(efforts_s_[later]);
    }
    return efforts_s_[step] * std::clamp((left_s - reserved_s) / remaining_s, 0.15, 1.0);
  }

  std::vector<Measurement> race(std::size_t step, const Problem& problem,
                                const std::vector<Measurement>& blank) {
    const double begun_s = now_s();
    const double work = work_in(problem);
    const double optional_s = allowance_s(step, expected_cost_s(last_, work, blank));
    Bench bench(rig_, workload_, request(job_.sizes[step]), data_.source());
    bench.reference();

    const auto searches = [&](const Contender& contender) {
      return contender.unavailable.empty() &&
             !search_space(contender, bench.workspace(), rig_.host()).moves.empty();
    };
    Race race(bench, job_.cache, optional_s, job_.run_left_s > 0 ? start_s_ + job_.run_left_s : HUGE_VAL,
              send_);
    for (auto next = contenders_.begin(); next != contenders_.end(); ++next) {
      const auto number = next - contenders_.begin();
      race.enter(*next, blank[number], tunings_[number], std::count_if(next, contenders_.end(), searches));
    }
    const bool with_energy = job_.measures_energy && step + 1 == job_.sizes.size();
    const double end_s = job_.budget_s > 0 ? start_s_ + job_.budget_s : HUGE_VAL;
    std::vector<Measurement> rows = race.finish(job_.repeat, with_energy ? end_s : 0);

    for (const Measurement& row : rows) carry_over(row, job_);
    last_ = {now_s() - begun_s - race.optional_s(), work, rows};
    return rows;
  }

  Job job_;
  Rig& rig_;
  const Workload& workload_;
  const Send& send_;
  JobData data_;
  std::vector<Contender> contenders_;
  std::vector<std::optional<Tuning>> tunings_;
  std::vector<double> efforts_s_;
  double start_s_ = now_s();
  SizeCost last_;
};

}  // namespace

void sweep_task(const Job& job, Rig& rig, const Entry& entry, const Send& send) {
  Sweep(job, rig, entry, send).run();
}

}  // namespace breakeven
