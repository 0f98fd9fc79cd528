// Lists such as "N=100,200,M=7", for sizes, knobs and macros.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/api/problem.hpp"

namespace polybench {

using ValuesByName = std::map<std::string, std::vector<Index>>;

/// `items` are already split at the commas. A bare value belongs to the name before it. Values run
/// from `least` to the largest int. `spell` gives a name's proper spelling, or throws.
ValuesByName parse_settings(const std::string& what, const std::vector<std::string>& items,
                            Index least, const std::function<std::string(std::string)>& spell);

/// `base` with each combination of the values given for its names.
std::vector<Sizes> combinations(const Sizes& base, const ValuesByName& values);

/// From options such as "BLOCK=8,16" and "FAST", each combination as a list of NAME=VALUE. No
/// options give one empty combination.
std::vector<std::vector<std::string>> macro_combinations(const std::vector<std::string>& options);

}  // namespace polybench
