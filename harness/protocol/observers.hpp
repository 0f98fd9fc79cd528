#pragma once

#include <string>
#include <vector>

namespace polybench {

/// What watches an executor.
struct Observers {
  /// NAME=VALUE for its process, such as LD_PRELOAD with a probe or a sanitizer's runtime.
  std::vector<std::string> settings = {};
  /// A program that starts it, such as ncu, with its options.
  std::vector<std::string> tool = {};

  bool empty() const { return settings.empty() && tool.empty(); }
};

}  // namespace polybench
