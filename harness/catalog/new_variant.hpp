#pragma once

#include "harness/catalog/catalog.hpp"

namespace polybench {

/// The text of a working, commented variant to start from, for the back end seq, openmp or cuda. It
/// is made from the kernel's own simple variant, or for a `file` that ends in .c from its classic
/// program, so every kernel has one.
std::string starter_text(const Kernel& kernel, const std::string& backend,
                         const std::filesystem::path& file);

/// The .cl file that goes with an OpenCL starter.
std::string starter_device_code(const Kernel& kernel);

}  // namespace polybench
