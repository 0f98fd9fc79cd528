#pragma once

#include <filesystem>

namespace polybench {

/// The CPUs that this process was allowed when it started.
int usable_cpus();

/// The memory that can still be had without swapping, within the limits of the control group.
double available_memory_bytes();

/// For what can be measured again. Empty if the environment names none.
std::filesystem::path cache_folder();

}  // namespace polybench
