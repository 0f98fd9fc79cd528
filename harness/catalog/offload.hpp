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

/// A quick look at the file and the headers beside it. It also sees comments and unused branches.
bool may_offload(const std::filesystem::path& source);

struct MakeJob;
/// By the directives that are left after the job's preprocessor. Empty if there are none.
std::string offload_model_of(MakeJob job);

}  // namespace polybench
