#pragma once

#include <string>
#include <vector>

#include "harness/plan/request.hpp"

namespace polybench {

enum ExitStatus { all_right = 0, something_wrong = 1, bad_usage = 2, nothing_can_run = 77 };

struct Destination {
  /// Empty: by the file's ending, or a table.
  std::string format;
  std::string file;
  bool overwrite = false;
};

/// `run` and `check`.
ExitStatus run_command(const Request& request, const Destination& destination);

struct ListRequest {
  std::vector<std::string> kernels;
  std::string format;
  bool fingerprints = false;
};

ExitStatus list_command(const ListRequest& request);

}  // namespace polybench
