#pragma once

#include "harness/catalog/catalog.hpp"

namespace polybench {

/// Makes a kernel's folder from utilities/template. `wish` is NAME or CATEGORY/NAME.
Kernel create_kernel(const std::string& wish);

}  // namespace polybench
