// Variants in Python. python/execute.py reads them, and is their executor.
#pragma once

#include "harness/catalog/catalog.hpp"

namespace polybench {

/// Those that have examples, and where these are.
const std::vector<std::string>& python_frameworks();
std::filesystem::path examples_in(const std::string& framework);

/// The names that a kernel's function may have, the usual one first.
std::vector<std::string> python_functions_of(const Kernel& kernel);

/// Makes the variant ready to run, or gives it the reason why it cannot. `entry` may be empty.
void describe_python(Variant& variant, const Kernel& kernel, const std::string& entry);

/// A working start in that framework.
std::string python_starter(const Kernel& kernel, const std::string& framework);

}  // namespace polybench
