#pragma once

#include <set>

#include "harness/plan/request.hpp"

namespace polybench {

/// A variant, not yet compiled, for each of the user's files and each combination of -D values.
/// None has the name of another, or one in `taken`. Throws if files, macros or compilers are unfit.
std::vector<Variant> own_variants(const Request& request, const std::vector<Kernel>& kernels,
                                  const std::set<std::string>& taken);

}  // namespace polybench
