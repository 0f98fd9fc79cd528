#include "harness/gbench/bench.hpp"

#include <algorithm>

#include "harness/plan/teams.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {

Result Bench::measure(const Subject& subject, int samples) {
  Result result;
  try {
    prepare(subject);
    const Batch& batch = plan_.batches.front();
    const Variant& variant = *std::ranges::find(batch.variants, subject.variant, &Variant::name);
    request_.method.repeat = samples;
    result.backend = variant.manifest.backend;
    result.type = subject.type;
    result.operations = batch.cases.front().problem.operations;
    result.compulsory_bytes = batch.cases.front().problem.compulsory_bytes;
    if (const Device& device = devices_.of(result.backend).device; device.threaded)
      result.threads = teams_on(device, request_).front().threads;
    result.outcome = launch(variant);
  } catch (const UsageError& refusal) {
    result.outcome = Outcome::of(Status::skipped, refusal.what());
  } catch (const std::exception& error) {
    result.outcome = Outcome::of(Status::failed, error.what());
  }
  return result;
}

void Bench::prepare(const Subject& subject) {
  Request wanted;
  wanted.kernels = {subject.kernel};
  wanted.datasets = {subject.dataset};
  wanted.types = {name_of(subject.type)};
  if (references_ && wanted.kernels == request_.kernels && wanted.datasets == request_.datasets &&
      wanted.types == request_.types)
    return;

  references_.reset();
  request_ = wanted;
  request_.baseline = classic_variant;  // named, it is run however long it takes
  plan_ = make_plan(request_, devices_);
  references_ =
      std::make_unique<References>(plan_.batches.front(), request_.seed, launcher_, devices_);
}

Outcome Bench::launch(const Variant& variant) {
  if (!variant.usable()) return outcome_of_unusable(variant);
  references_->provide_for(variant);
  const PreparedCase& prepared = references_->cases().front();
  Task task = launcher_.task(Goal::measure, variant, prepared.stored, prepared.problem);
  const Team team = teams_on(devices_.of(variant.manifest.backend).device, request_).front();
  task.threads = team.threads;
  task.ranks = team.ranks;
  task.gate = references_->gate().stored;
  return launcher_.launch(plan_.batches.front().kernel, variant, {task}).front();
}

}  // namespace polybench
