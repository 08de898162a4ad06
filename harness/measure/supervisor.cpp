// The main process's side of child.hpp.
#include <fmt/format.h>
#include <breakeven/errors.hpp>

#include <csignal>

#include "common/clock.hpp"
#include "common/text.hpp"
#include "harness/measure/child.hpp"
#include "harness/measure/child_process.hpp"

namespace breakeven {
namespace {

volatile std::sig_atomic_t interrupted = 0;

extern "C" void note_interrupt(int /*signal*/) {
  interrupted = 1;
}

Fault fault_in(Measurement row, std::string reason, bool hung) {
  row.status = Status::failed;
  row.reason = std::move(reason);
  return {std::move(row), hung};
}

// A fault that belongs to no size would strike a new child too. One row stands for all that is left.
void give_up(const Job& job, const std::string& reason, const Watch& watch) {
  const std::string first = job.selection.series.empty() ? "cpu/serial" : job.selection.series.front();
  const Fault fault =
      fault_in({job.subject, job.sizes.front(), first}, "outside any measurement, " + reason, false);
  watch.on_message({.kind = Message::Kind::row, .row = fault.row});
  watch.on_message({.kind = Message::Kind::size_done, .row = fault.row});
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = note_interrupt;
  action.sa_flags = SA_RESETHAND;  // A second one ends the program at once.
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

std::optional<Fault> run_child(const Job& job, const Watch& watch) {
  ChildProcess child(encode(job));
  Measurement working;
  std::optional<Message> error;
  bool finished = false;
  for (double heard_s = now_s(); !child.has_closed();) {
    const std::optional<std::string> line = child.read_line(200);
    if (interrupted != 0) throw Interrupted();
    if (line) {
      heard_s = now_s();
      Message message = decode_message(*line);
      if (message.kind == Message::Kind::size_done) message.child_cpu_s = child.cpu_s();
      if (message.kind == Message::Kind::working && message.row) working = *message.row;
      if (message.kind == Message::Kind::error) error = message;
      finished = message.kind == Message::Kind::finished;
      watch.on_message(message);
      // So the results are saved while no clock runs.
      if (message.kind == Message::Kind::size_done) child.send_line("\n");
    } else if (now_s() - heard_s > watch.silence_limit_s) {
      return fault_in(working,
                      std::string(stopped_for_silence) + seconds_text(watch.silence_limit_s) +
                          " without an answer; see --time-limit",
                      true);
    }
    if (watch.on_tick) watch.on_tick();
  }
  const std::string ending = child.wait();
  // A sweep's usage has been checked before it, and its faults must not end the run.
  if (error && error->status == 2 && job.task != Job::Task::sweep) throw UsageError(error->text);
  if (error && error->status == 3) throw Unavailable(error->text);
  if (error) return fault_in(working, error->text, false);
  if (finished && ending.empty()) return std::nullopt;
  return fault_in(working, ending.empty() ? "it ended its process" : ending, false);
}

Measurement row_from_child(const Job& job, Watch watch) {
  Measurement row;
  watch.on_message = [&](const Message& message) {
    if (message.kind == Message::Kind::row && message.row) row = *message.row;
  };
  const std::optional<Fault> fault = run_child(job, watch);
  return fault ? fault->row : row;
}

void run_sweep(Job job, const Watch& watch) {
  double start_s = now_s();
  Watch counting = watch;
  // Rows pass on a size at a time, so that a child that dies in between leaves none to be sent twice.
  std::vector<Message> rows;
  counting.on_message = [&](const Message& message) {
    if (message.kind == Message::Kind::row) return rows.push_back(message);
    if (message.kind == Message::Kind::size_done) {
      for (const Message& row : std::exchange(rows, {})) {
        if (row.row) carry_over(*row.row, job);
        watch.on_message(row);
      }
      job.sizes.erase(job.sizes.begin());
    }
    watch.on_message(message);
  };
  while (const std::optional<Fault> fault = run_child(Job(job), counting)) {
    if (job.sizes.empty())
      return watch.on_message({.text = fmt::format("{} failed after its last measurement: {}.",
                                                   job.subject.label(), fault->row.reason)});
    if (fault->row.size != job.sizes.front()) return give_up(job, fault->row.reason, watch);
    (fault->hung ? job.hung : job.crashed).push_back(fault->row);
    const double spent_s = now_s() - std::exchange(start_s, now_s());
    for (double* left_s : {&job.budget_s, &job.run_left_s}) {
      if (*left_s > 0) *left_s = std::max(1e-6, *left_s - spent_s);
    }
    rows.clear();
  }
}

}  // namespace breakeven
