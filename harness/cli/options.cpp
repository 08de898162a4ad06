#include "harness/cli/options.hpp"

#include <breakeven/errors.hpp>

#include "common/text.hpp"
#include "harness/cli/build_info.hpp"
#include "harness/cli/syntax.hpp"

namespace breakeven {
namespace {

std::vector<std::string> option_names(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_lnames().empty()) names.push_back("--" + option->get_lnames().front());
  }
  return names;
}

// CLI11 does not suggest names, and would take an unknown option's value for a workload.
void check_names(CLI::App& app, const std::vector<std::string>& arguments) {
  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  if (arguments.empty()) throw UsageError("name a command: " + join(commands) + "; --help tells more");
  const bool names_command = !arguments.front().starts_with('-');
  if (names_command && std::find(commands.begin(), commands.end(), arguments.front()) == commands.end()) {
    throw UsageError(unknown_name("command", arguments.front(), commands));
  }
  const std::vector<std::string> known =
      option_names(names_command ? *app.get_subcommand(arguments.front()) : app);
  for (const std::string& argument : arguments) {
    if (argument == "--") break;
    const std::string name = argument.substr(0, argument.find('='));
    if (!name.starts_with("--") || std::find(known.begin(), known.end(), name) != known.end()) continue;
    if (!names_command) throw UsageError("name a command before " + in_quotes(name) + ": " + join(commands));
    throw UsageError(unknown_name("option", name, known));
  }
}

// The paths of files are left out: they may hold a user's name, and results are meant to be shared.
std::string command_line_of(const std::vector<std::string>& arguments) {
  const auto takes_path = [](std::string_view name) {
    return name == "--input" || name == "--against" || name == "--plugin" || name == "--out" ||
           name == "--machine";
  };
  std::string line = "breakeven";
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::string word = arguments[i];
    const std::size_t equals = word.find('=');
    const std::size_t start =
        equals != std::string::npos && takes_path(word.substr(0, equals)) ? equals + 1 : 0;
    if ((start > 0 || (i > 0 && (takes_path(arguments[i - 1]) || arguments[0] == "analyze"))) &&
        word.size() > start && word[start] == '/') {
      while (word.size() > start + 1 && word.ends_with('/')) word.pop_back();
      word.erase(start, word.rfind('/') + 1 - start);
    }
    line += " " + shell_word(word);
  }
  return line;
}

// Without `--resume`, and without the given options and their values.
std::vector<std::string> without(const std::vector<std::string>& arguments,
                                 const std::vector<std::string>& options) {
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string name = arguments[i].substr(0, arguments[i].find('='));
    if (std::find(options.begin(), options.end(), name) != options.end()) {
      if (name == arguments[i]) ++i;
    } else if (name != "--resume") {
      kept.push_back(arguments[i]);
    }
  }
  return kept;
}

}  // namespace

std::vector<CommandHelp> describe_commands() {
  Options unused;
  CLI::App app;
  add_commands(app, unused);
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back({command->get_name(), command->get_description(), command->get_footer()});
    for (const CLI::Option* option : command->get_options()) {
      const std::string type = option->get_expected_max() > 0 ? option->get_type_name() : "";
      const bool is_named = !option->get_lnames().empty();
      commands.back().options.push_back({is_named ? "--" + option->get_lnames().front() : type,
                                         is_named ? type : "", option->get_description()});
    }
  }
  return commands;
}

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
  Options options;
  CLI::App app("Is it faster on the GPU once the data has been moved, from which size on, and why?",
               "breakeven");
  app.set_version_flag("--version", "breakeven " + version());
  app.require_subcommand(1);
  add_commands(app, options);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  check_names(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  options.command = app.get_subcommands().front()->get_name();
  options.typed.assign(argv, argv + argc);
  options.command_line = command_line_of(without(arguments, {}));
  options.plan_line = command_line_of(
      without(arguments, {"--out", "--shard", "--budget", "--time-limit", "--lang", "--from", "--up-to"}));
  return options;
}

}  // namespace breakeven
