#include <new>

#include "harness/cli/commands.hpp"

namespace {

using namespace breakeven;

int dispatch(int argc, const char* const* argv) {
  if (argc == 2 && argv[1] == child_argument) return serve_job();
  const std::optional<Options> options = parse_command_line(argc, argv);
  if (!options) return 0;
  if (options->command == "run") return run_command(*options);
  if (options->command == "list") return list_command(*options);
  if (options->command == "verify") return verify_command(*options);
  if (options->command == "compute") return compute_command(*options);
  if (options->command == "analyze") return analyze_command(*options);
  if (options->command == "predict") return predict_command(*options);
  if (options->command == "diff") return diff_command(*options);
  if (options->command == "report") return report_command(*options);
  return probe_command(*options);
}

int end_with(int status, std::string_view message) {
  tell("breakeven: " + std::string(message));
  return status;
}

}  // namespace

int main(int argc, char** argv) {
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
