// In `copyin(A)`, where A is a parameter declared as A[N][M], NVIDIA's compilers take A for the
// whole array. GCC takes it for a pointer, and copies only that. Programs mean the first.
#pragma once

#include "harness/classic/binding.hpp"

namespace polybench {

/// The first extent of each of the function's parameters that is declared as an array, as C text.
using DeclaredExtents = std::map<std::string, std::string>;
DeclaredExtents declared_extents(const Preprocessed& text, const Binding& binding);

/// The source with A[0:N] for each such A in the function's OpenACC data clauses. Lines keep their
/// numbers.
std::string with_whole_arrays(const std::string& source, const std::string& function,
                              const DeclaredExtents& extents);

}  // namespace polybench
