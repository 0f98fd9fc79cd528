#include "harness/run/recorder.hpp"

#include <fmt/format.h>

#include "harness/results/columns.hpp"
#include "harness/support/text.hpp"

namespace polybench {

void Recorder::begin_variant(std::size_t variant_number) {
  variant_number_ = variant_number;
  recorded_.clear();
}

std::optional<Result> Recorder::holding(const Variant& variant,
                                        const Assignment& assignment) const {
  for (const Result& earlier : run_.ledger.earlier_like(result_of(variant, assignment, {})))
    if (run_.provenance.still_holds(earlier, assignment.setup, assignment.knobs)) return earlier;
  return std::nullopt;
}

bool Recorder::keep_earlier(const Variant& variant, const Assignment& assignment) {
  std::optional<Result> earlier = holding(variant, assignment);
  if (!earlier || earlier->machine != machine_) return false;
  earlier->sizes = batch_.cases[assignment.case_number].sizes;
  if (is_news(assignment, *earlier))
    run_.last_words.unless_interrupted(
        [&] { run_.ledger.keep(next_place(assignment), earlier.value()); });
  return true;
}

void Recorder::record(const Variant& variant, const Assignment& assignment,
                      const Outcome& outcome) {
  const Result result = result_of(variant, assignment, outcome);
  if (!is_news(assignment, result)) return;
  if (!outcome.printed.empty() && shown_output_ != outcome.printed)
    warn(printable(fmt::format("{} of {} printed:\n{}", variant.name, result.kernel,
                               shown_output_ = outcome.printed)));
  run_.last_words.unless_interrupted([&] { run_.ledger.add(next_place(assignment), result); });
}

void Recorder::publish() {
  run_.last_words.unless_interrupted([&] { run_.ledger.publish(); });
}

/// A sweep of knobs that this variant does not have repeats the same thing.
bool Recorder::is_news(const Assignment& assignment, const Result& result) {
  const KnobSettings& knobs = result.outcome.knobs;
  return recorded_
      .insert(fmt::format("{} {} {} {} {}", assignment.case_number, result.threads, result.ranks,
                          name_of(result.outcome.status), knobs_text(knobs)))
      .second;
}

Ledger::Place Recorder::next_place(const Assignment& assignment) const {
  return {number_, assignment.case_number, variant_number_, recorded_.size()};
}

Result Recorder::result_of(const Variant& variant, const Assignment& assignment,
                           const Outcome& outcome) const {
  const Case& planned = batch_.cases[assignment.case_number];
  const bool has_run = assignment.team.threads > 0;
  const Device device = has_run ? run_.devices.of(variant.manifest.backend).device : Device();
  Result result;
  result.kernel = batch_.kernel.name();
  result.variant = variant.name;
  result.backend = variant.manifest.backend;
  result.device = device.name;
  result.compiled_with = variant.compiled_with;
  if (has_run) result.provenance = run_.provenance.of(assignment.setup, assignment.knobs, outcome);
  result.type = batch_.type;
  result.dataset = planned.dataset;
  result.sizes = planned.sizes;
  result.seed = run_.request.seed;
  result.threads = device.threaded ? assignment.team.threads : 0;
  result.ranks = assignment.team.ranks;
  result.tuned = assignment.tuned;
  result.cold_cache = run_.request.method.cold_cache;
  result.reference = has_run ? reference_name_ : "";
  result.tolerance = planned.problem.tolerance;
  result.operations = planned.problem.operations;
  result.compulsory_bytes = planned.problem.compulsory_bytes;
  result.outcome = outcome;
  result.machine = machine_;
  return result;
}

}  // namespace polybench
