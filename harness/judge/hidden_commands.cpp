#include "harness/judge/hidden_commands.hpp"

#include "harness/catalog/confined_compiler.hpp"
#include "harness/executor/executor.hpp"
#include "harness/protocol/messages.hpp"
#include "harness/ranks/rank.hpp"
#include "harness/support/process.hpp"

namespace polybench {

std::optional<int> run_hidden_command(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3) return std::nullopt;
  const std::string& command = arguments[1];
  if (command == "executor") return executor_main(std::stoi(arguments[2]));
  if (command == "rank") return rank_main(arguments[2]);
  if (command == "sandbox" && arguments.size() > 3) {
    enter_sandbox(decode<Sandbox>(arguments[2]));
    const std::vector<std::string> program(arguments.begin() + 3, arguments.end());
    or_throw(execv(program.front().c_str(), pointers_to(program).data()), "execv");
  }
  if (command == "confine" && arguments.size() > 3)
    compile_confined(arguments[2], {arguments.begin() + 3, arguments.end()});
  return std::nullopt;
}

}  // namespace polybench
