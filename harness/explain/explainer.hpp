#pragma once

#include "harness/explain/explanation.hpp"
#include "harness/plan/request.hpp"

namespace polybench {

struct Questions {
  bool faults = true, speed = true;
};

struct Answers {
  Machine machine;
  /// One for each case, team and variant that the request names.
  std::vector<Explanation> explanations;
};

Answers explain(const Request& request, Questions questions);

}  // namespace polybench
