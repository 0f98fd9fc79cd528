#include "harness/cli/deferred_commands.hpp"

#include <unistd.h>

#include "harness/catalog/build_cache.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

Command::Action set_up_deferred(CLI::App& options) {
  const auto found = DeferredSetUp::all().find(options.get_name());
  if (found != DeferredSetUp::all().end()) return found->second(options);
  return []() -> int { throw UsageError("the command must be the first word after polybench"); };
}

const RegisteredCommand deferred_commands[] = {
    RegisteredCommand(
        {"explain", "Say why a variant is wrong or slow, and what to try", 25, set_up_deferred}),
    RegisteredCommand(
        {"submit", "As run, but spread over the nodes of a Slurm cluster", 34, set_up_deferred}),
    RegisteredCommand(
        {"merge", "Join the parts of a sweep, and name what is missing", 35, set_up_deferred}),
    RegisteredCommand({"tune", "Find the fastest knobs on this machine, and keep them for run", 36,
                       set_up_deferred}),
    RegisteredCommand({"burn",
                       "Load all devices for a while, and say if their times can be trusted", 37,
                       set_up_deferred})};

void build_all_commands(const std::filesystem::path& program) {
  warn("building the commands that make run has left out; this happens once");
  // A class is explained by several processes at once.
  std::vector<std::string> command = make_command("build.mk", "all-commands", {});
  command.insert(command.begin(), {"flock", program.parent_path()});
  command.emplace_back("-j2");
  if (const Finished make = run_to_end(command); !make.succeeded || !exists(program))
    throw UsageError(compile_failure(make.output, "they could not be built: run make"));
}

}  // namespace

void hand_over_if_deferred(char** argv) {
  const auto is_asked = [&](const Command& command) {
    return argv[1] && command.name == argv[1] && command.set_up == set_up_deferred;
  };
  if (!DeferredSetUp::all().empty() || std::ranges::none_of(all_commands(), is_asked)) return;
  const std::filesystem::path program = Folders::of_this_program().build / "all-commands";
  if (!exists(program)) build_all_commands(program);
  execv(program.c_str(), argv);
  throw std::system_error(errno, std::generic_category(), program);
}

}  // namespace polybench
