#pragma once

#include "harness/api/backend.hpp"
#include "harness/plan/request.hpp"

namespace polybench {

/// The processes and threads of one run of a variant.
struct Team {
  /// Of each rank. 0 where nothing can be run.
  int threads = 0;
  /// 0 for a back end without ranks.
  int ranks = 0;

  bool operator==(const Team&) const = default;
};

/// Those that the request asks for on this device.
std::vector<Team> teams_on(const Device& device, const Request& request);

}  // namespace polybench
