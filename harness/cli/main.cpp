#include <csignal>
#include <new>

#include "harness/cli/commands.hpp"

namespace {

using namespace breakeven;

int dispatch(int argc, const char* const* argv) {
  if (argc == 2 && argv[1] == child_argument) return serve_job();
  const std::optional<Options> options = parse_command_line(argc, argv);
  if (!options) return 0;
  const std::map<std::string_view, int (*)(const Options&)> commands = {
      {"run", run_command},         {"list", list_command},
      {"verify", verify_command},   {"compute", compute_command},
      {"probe", probe_command},     {"analyze", analyze_command},
      {"predict", predict_command}, {"diff", diff_command},
      {"report", report_command},   {"new", new_command},
      {"merge", merge_command},     {"doctor", doctor_command},
      {"manual", manual_command},   {"completion", completion_command}};
  return commands.at(options->command)(*options);
}

int end_with(int status, std::string_view message) {
  tell("breakeven: " + std::string(message));
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
  try {
    return dispatch(argc, argv);
  } catch (const UsageError& error) {
    return end_with(2, error.what());
  } catch (const Unavailable& error) {
    return end_with(3, error.what());
  } catch (const std::bad_alloc&) {
    return end_with(3, "out of memory");
  } catch (const Interrupted& error) {
    return end_with(130, error.what());
  } catch (const std::exception& error) {
    return end_with(1, error.what());
  }
}
