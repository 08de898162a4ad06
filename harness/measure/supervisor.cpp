// The main process's side of child.hpp.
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
      const Message message = decode_message(*line);
      if (message.kind == Message::Kind::working && message.row) working = *message.row;
      if (message.kind == Message::Kind::error) error = message;
      finished = message.kind == Message::Kind::finished;
      watch.on_message(message);
      // So the results are saved while no clock runs.
      if (message.kind == Message::Kind::size_done) child.send_line("\n");
    } else if (now_s() - heard_s > watch.silence_limit_s) {
      return fault_in(working,
                      "it was stopped after " + seconds_text(watch.silence_limit_s) +
                          " without an answer; see --time-limit",
                      true);
    }
    if (watch.on_tick) watch.on_tick();
  }
  const std::string ending = child.wait();
  if (error && error->status == 2) throw UsageError(error->text);
  if (error && error->status == 3) throw Unavailable(error->text);
  if (error) return fault_in(working, error->text, false);
  if (finished && ending.empty()) return std::nullopt;
  return fault_in(working, ending.empty() ? "it ended its process" : ending, false);
}

void run_sweep(Job job, const Watch& watch) {
  double start_s = now_s();
  Watch counting = watch;
  // Rows pass on a size at a time, so that a child that dies in between leaves none to be sent twice.
  std::vector<Message> rows;
  counting.on_message = [&](const Message& message) {
    if (message.kind == Message::Kind::row) return rows.push_back(message);
    if (message.kind == Message::Kind::size_done) {
      for (const Message& row : std::exchange(rows, {})) watch.on_message(row);
      job.sizes.erase(job.sizes.begin());
    }
    watch.on_message(message);
  };
  while (const std::optional<Fault> fault = run_child(Job(job), counting)) {
    if (job.sizes.empty() || fault->row.size != job.sizes.front()) {
      throw std::runtime_error(job.subject.label() + " failed outside any measurement: " + fault->row.reason);
    }
    (fault->hung ? job.hung : job.crashed).push_back(fault->row);
    const double spent_s = now_s() - std::exchange(start_s, now_s());
    for (double* left_s : {&job.budget_s, &job.run_left_s}) {
      if (*left_s > 0) *left_s = std::max(1e-6, *left_s - spent_s);
    }
    rows.clear();
  }
}

}  // namespace breakeven
