#pragma once

#include "harness/explain/examination.hpp"

namespace polybench {

/// What compute-sanitizer has printed, once for each kind and line. `source` is the variant's file.
std::vector<Finding> findings_in_gpu_reports(const std::string& printed, const std::string& source,
                                             const Problem& problem);

/// Runs the case, which must be small, under compute-sanitizer's tools, until one finds something.
void run_gpu_sanitizers(Examination& examination, Explanation& explanation);

}  // namespace polybench
