// The child's side of child.hpp.
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "harness/measure/child.hpp"
#include "harness/measure/child_process.hpp"
#include "harness/measure/tasks.hpp"

namespace breakeven {
namespace {

// The main process sends nothing more until it has had an answer.
std::string read_line(int socket) {
  std::string text;
  std::array<char, 4096> piece{};
  for (ssize_t got = 0; !text.ends_with('\n') && (got = read(socket, piece.data(), piece.size())) > 0;)
    text.append(piece.data(), got);
  return text;
}

void do_job(const Job& job, const Send& send) {
  if (job.task == Job::Task::describe || job.task == Job::Task::probe) return probe_task(job, send);
  const Catalogue catalogue(job.plugins);
  const Entry& entry = catalogue.find(job.subject.workload);
  if (job.task == Job::Task::one_shot) return one_shot_task(job, entry, send);
  Rig rig(job.hardware, job.selection);
  if (job.task == Job::Task::sweep) rig.pool().seat_threads();
  if (job.task == Job::Task::sweep) return sweep_task(job, rig, entry, send);
  if (job.task == Job::Task::verify) return verify_task(job, rig, entry, send);
  compute_task(job, rig, entry, send);
}

}  // namespace

int serve_job() {
  const char* variable = std::getenv(socket_variable);
  if (variable == nullptr) throw UsageError(std::string(child_argument) + " is for the program's own use");
  const auto socket = static_cast<int>(std::strtol(variable, nullptr, 10));
  // The parent decides what an interrupt means, and the child must not outlive it.
  std::signal(SIGINT, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  cpu::ThreadPool::limit_library_spinning();

  const Send send = [&](const Message& message) {
    if (!write_all(socket, encode(message))) _exit(1);
    if (message.kind == Message::Kind::size_done && read_line(socket).empty()) _exit(1);
  };
  const auto give_up = [&](const std::exception& error, int status) {
    send({.kind = Message::Kind::error, .text = error.what(), .status = status});
    return status;
  };
  try {
    do_job(decode_job(read_line(socket)), send);
    send({.kind = Message::Kind::finished});
    return 0;
  } catch (const UsageError& error) {
    return give_up(error, 2);
  } catch (const Unavailable& error) {
    return give_up(error, 3);
  } catch (const std::exception& error) {
    return give_up(error, 1);
  }
}

}  // namespace breakeven
