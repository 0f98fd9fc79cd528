// Modules that are compiled while the program runs, by the rules that build all the others.
#pragma once

#include "harness/catalog/catalog.hpp"

namespace polybench {

/// What the user adds to the project's own build commands. Each is text for the shell.
struct Compilers {
  std::string cc, cflags, cxxflags, nvccflags;

  bool changes_classic() const { return !cc.empty() || !cflags.empty(); }
};

/// A user's C++ or CUDA file as a variant of `kernel`. A failure to compile is in `why_failed`.
Variant build_variant(const Kernel& kernel, const std::filesystem::path& file,
                      const Compilers& compilers);

/// A classic program's kernel function for one case, inlined into a call with constant sizes.
Variant build_classic(const Kernel& kernel, Variant classic, ElementType type, const Sizes& sizes,
                      const Compilers& compilers);

}  // namespace polybench
