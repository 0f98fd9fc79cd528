// Files with the directives of OpenMP's `target` or of OpenACC.
#pragma once

#include <filesystem>
#include <string>

namespace polybench {

/// The programming models. A built-in variant has its model's name.
inline const std::string openmp_target = "openmp-target", openacc = "openacc";

inline bool is_offload_model(const std::string& name) {
  return name == openmp_target || name == openacc;
}

/// That of a C or C++ file, by its directives and those of the headers that it includes from
/// beside it. Empty if it has none.
std::string offload_model_of(const std::filesystem::path& source);

}  // namespace polybench
