#include <algorithm>
#include <iostream>

#include "harness/cli/deferred_commands.hpp"
#include "harness/judge/hidden_commands.hpp"
#include "harness/results/machine.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

int run_command_line(int argc, char** argv) {
  CLI::App app("Polybench Lab: times of checked results, on the CPU and the GPU.", "polybench");
  app.require_subcommand(0, 1);
  app.allow_extras();
  app.set_version_flag(
      "--version", [] { return "polybench " + version_text(); }, "Print the version and exit");
  app.get_formatter()->column_width(28);

  std::map<std::string, Command::Action> actions;
  std::vector<std::string> shown;
  std::ranges::sort(all_commands(), {}, &Command::order);
  for (const Command& command : all_commands()) {
    CLI::App& options = *app.add_subcommand(command.name, command.summary)->allow_extras(false);
    actions[command.name] = command.set_up(options);
    shown.push_back(command.name);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw UsageError(std::string(error.what()) + " (see polybench --help)");
  }
  if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
    match_name("command", extras.front(), shown);
    throw UsageError("commands are written in lower case");
  }
  if (!app.get_subcommands().empty()) return actions[app.get_subcommands().front()->get_name()]();
  std::cerr << app.help();
  return bad_usage;
}

}  // namespace
}  // namespace polybench

int main(int argc, char** argv) {
  try {
    if (const auto status = polybench::run_hidden_command({argv, argv + argc})) return *status;
    polybench::hand_over_if_deferred(argv);
    return polybench::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    polybench::warn(error.what());
    return polybench::bad_usage;
  }
}
