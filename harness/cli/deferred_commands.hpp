// The commands of harness/deferred/. They take a sixth of the harness's compile time, and a first
// `make run` needs none of them. So they are only in a second program, build/all-commands.
#pragma once

#include <map>

#include "harness/cli/command.hpp"

namespace polybench {

/// Gives a deferred command its code. Its name and summary are in deferred_commands.cpp.
struct DeferredSetUp {
  DeferredSetUp(const std::string& name, Command::SetUp set_up) { all()[name] = set_up; }

  static std::map<std::string, Command::SetUp>& all() {
    static std::map<std::string, Command::SetUp> set_ups;
    return set_ups;
  }
};

/// If this program lacks the command's code, the other takes its place, and is built if need be.
void hand_over_if_deferred(char** argv);

}  // namespace polybench
