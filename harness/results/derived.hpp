#pragma once

#include "harness/results/result.hpp"

namespace polybench {

/// By name, the ratios such as instructions per cycle whose two events were both counted.
std::map<std::string, double> derived_figures(const std::vector<Counter>& counters);

}  // namespace polybench
