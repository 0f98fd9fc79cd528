// Refuses a case that cannot fit, before anything is allocated.
#pragma once

#include "harness/api/backend.hpp"
#include "harness/catalog/catalog.hpp"

namespace polybench {

void require_host_memory(const Kernel& kernel, ElementType type, const Sizes& sizes);

void require_device_memory(const Kernel& kernel, ElementType type, const Sizes& sizes,
                           const Device& device);

}  // namespace polybench
