#include "harness/run/description.hpp"

#include "harness/support/text.hpp"

namespace polybench {

Result describe(const Batch& batch, const Subject& subject, const Request& request,
                const Outcome& outcome) {
  const Case& planned = batch.cases[subject.case_number];
  const Variant& variant = *subject.variant;
  Result result;
  result.kernel = batch.kernel.name();
  result.variant = variant.name;
  result.backend = variant.manifest.backend;
  result.device = subject.found.device.name;
  result.compiled_with = variant.compiled_with;
  if (!variant.compiled_with.empty())
    result.compiler_version = version_of(split(variant.compiled_with, ' ').front());
  if (const auto& toolchain = variant.toolchain) {
    result.toolchain = toolchain->name;
    if (!toolchain->found_version.empty())
      result.compiler_version.insert(0, toolchain->found_version + "; ");
  }
  result.type = batch.type;
  result.dataset = planned.dataset;
  result.sizes = planned.sizes;
  result.seed = request.seed;
  result.threads = subject.found.device.threaded ? subject.team.threads : 0;
  result.ranks = subject.team.ranks;
  result.tuned = subject.tuned;
  result.cold_cache = request.method.cold_cache;
  result.tolerance = outcome.tolerance.value_or(planned.problem.tolerance);
  result.operations = planned.problem.operations;
  result.instructions = planned.problem.instructions;
  result.compulsory_bytes = planned.problem.compulsory_bytes;
  result.outcome = outcome;
  return result;
}

}  // namespace polybench
