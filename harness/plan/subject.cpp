#include "harness/plan/subject.hpp"

#include "harness/plan/tuning_store.hpp"
#include "harness/support/text.hpp"

namespace polybench {

const Variant& built_for(const Batch& batch, const Variant& variant, std::size_t case_number) {
  if (!variant.built_per_case() || !variant.usable()) return variant;
  return batch.builds.at({variant.name, batch.cases[case_number].sizes});
}

Subject make_subject(const Batch& batch, const Variant& variant, std::size_t case_number,
                     const Devices::Found& found, Team team, const KnobSettings& knobs,
                     const Request& request) {
  Subject subject{&variant, found, case_number, team, knobs};
  if (request.uses_tuning && !request.check_only)
    for (const auto& knob : TuningEntry(batch, variant, team.threads, found.device).knobs())
      if (subject.knobs.insert(knob).second) subject.tuned.insert(knob);
  subject.is_trusted = team.ranks > 0 || is_trusted(variant, request);
  // A user's file can go by its path.
  if (!request.save_folder.empty())
    subject.save_folder = std::filesystem::absolute(request.save_folder) / batch.kernel.name() /
                          replaced(variant.name, "/", "_");
  return subject;
}

// Inside the judge's own process there is no fresh executor, and so no unseen set.
bool is_trusted(const Variant& variant, const Request& request) {
  return variant.origin == Origin::built_in || request.in_process || request.reuses_inputs;
}

bool is_confined(const Variant& variant, const Request& request) {
  return variant.origin == Origin::given && request.confines();
}

}  // namespace polybench
