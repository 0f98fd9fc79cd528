#include "harness/run/references.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/check/case_store.hpp"
#include "harness/check/compare.hpp"
#include "harness/plan/awkward_sizes.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

PreparedCase fingerprint_case(const Kernel& kernel) {
  return {kernel, reference_type(kernel.header().default_type), fingerprint_sizes(kernel), 1};
}

double digest_of(const PreparedCase& done) {
  const CaseStore store(done.store.number(), done.problem, CaseStore::Access::read);
  double sum = 0;
  for (std::size_t index = 0; index < done.problem.arrays.size(); index++)
    if (done.problem.arrays[index].is_output())
      sum = 1.5 * sum + digest(done.problem.arrays[index], store.reference(index));
  return sum;
}

/// Says why it failed, or nothing.
std::string run_reference(const Kernel& kernel, const Variant& reference, const Launcher& launcher,
                          const std::vector<const PreparedCase*>& cases,
                          const PreparedCase* gate = nullptr) {
  if (!reference.usable()) return reference.why_failed + reference.why_skipped;
  std::vector<Task> tasks;
  tasks.reserve(cases.size());
  for (const PreparedCase* prepared : cases)
    tasks.push_back(launcher.task(Goal::reference, reference, prepared->stored, prepared->problem));
  if (gate) tasks.front().gate = gate->stored;
  for (const Outcome& outcome : launcher.launch(kernel, reference, tasks))
    if (outcome.status != Status::ok) return outcome.reason;
  return "";
}

}  // namespace

PreparedCase::PreparedCase(const Kernel& kernel, ElementType type, const Sizes& sizes,
                           std::uint64_t seed)
    : problem(kernel.define(type, sizes)),
      store(CaseStore::create(problem, seed)),
      stored{type, sizes, store.number()} {}

References::References(const Batch& batch, std::uint64_t seed, const Launcher& launcher,
                       Devices& devices)
    : batch_(batch),
      seed_(seed),
      launcher_(launcher),
      devices_(devices),
      gate_(batch.kernel, batch.type, gate_sizes(batch.kernel), seed) {
  for (const Case& planned : batch.cases)
    cases_.emplace_back(batch.kernel, batch.type, planned.sizes, seed);
}

std::string References::provide_for(const Variant& variant) {
  for (const Variant& reference : batch_.references) {
    const bool is_classic = &reference == &batch_.references.back();
    if (!is_classic && reference.name == variant.name) continue;
    if (&reference != current_ && !failures_.contains(&reference)) {
      const std::string failure = fill_from(reference);
      current_ = failure.empty() ? &reference : nullptr;
      if (!current_) failures_[&reference] = failure;
      if (!current_ && !is_classic)
        warn(fmt::format("{} cannot be the reference of {}: {}", reference.name,
                         batch_.kernel.name(), failure));
    }
    if (&reference == current_) return reference.name;
  }
  throw NoReference("there is no reference to check against: " +
                    failures_[&batch_.references.back()]);
}

std::string References::fill_from(const Variant& reference) {
  std::vector<const PreparedCase*> cases;
  cases.reserve(cases_.size());
  for (const PreparedCase& prepared : cases_)
    cases.push_back(&prepared);
  if (&reference == &batch_.references.back()) return run_classic(cases);

  // A parallel variant earns its place on a small case, against the classic kernel.
  const ElementType type = reference_type(batch_.type);
  std::string failure = devices_.of(reference.manifest.backend).why_missing;
  if (devices_.of(reference.manifest.backend).device.has_ranks())
    failure = "its result is spread over ranks";
  if (!reference.manifest.serves(type))
    failure = fmt::format("it is not written for {}", name_of(type));
  if (!failure.empty()) return failure;
  const PreparedCase gate(batch_.kernel, type, gate_.stored.sizes, seed_);
  failure = run_classic({&gate});
  return failure.empty() ? run_reference(batch_.kernel, reference, launcher_, cases, &gate)
                         : failure;
}

std::string References::run_classic(const std::vector<const PreparedCase*>& cases) {
  const Kernel& kernel = batch_.kernel;
  if (!gate_is_ready_) {
    const PreparedCase known = fingerprint_case(kernel);
    std::string failure =
        run_reference(kernel, batch_.references.back(), launcher_, {&known, &gate_});
    if (!failure.empty()) return failure;
    const double found = digest_of(known), stored = known.problem.fingerprint.value_or(found);
    if (!(std::abs(found - stored) <= 1e-9 * std::max(1.0, std::abs(stored))))
      return fmt::format(
          "the loop nest in {}.c no longer computes {}: its fingerprint is {:.12g}, not {:.12g}",
          kernel.name(), kernel.name(), found, stored);
    gate_is_ready_ = true;
  }
  return run_reference(kernel, batch_.references.back(), launcher_, cases);
}

double compute_fingerprint(const Kernel& kernel, const Launcher& launcher) {
  const PreparedCase known = fingerprint_case(kernel);
  const std::string failure = run_reference(kernel, kernel.reference(), launcher, {&known});
  if (!failure.empty()) throw NoReference(kernel.name() + ": " + failure);
  return digest_of(known);
}

}  // namespace polybench
