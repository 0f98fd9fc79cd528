// Tells a result that would be measured the same way again from one that is stale.
#pragma once

#include "harness/plan/plan.hpp"
#include "harness/plan/teams.hpp"

namespace polybench {

/// As by a batch system at its time limit, or for want of memory.
bool was_ended_from_outside(const Outcome& outcome);

/// A provenance is SETUP-CHOICES. The setup stands for the compiled code of the variant, the
/// kernel, the reference and the harness, and for the case, threads, device and method. The choices
/// are those that matter only to some outcomes: knobs that the variant has, and a failure's
/// timeout.
class Provenance {
 public:
  explicit Provenance(const Request& request);

  std::string setup_of(const Batch& batch, const Variant& variant, const Sizes& sizes, Team team,
                       const KnobSettings& tuned, const Device& device);
  std::string of(const std::string& setup, const KnobSettings& knobs, const Outcome& outcome) const;

  /// Whether `earlier` can stand for a run of this setup with these knobs.
  bool still_holds(const Result& earlier, const std::string& setup,
                   const KnobSettings& knobs) const;

  static std::string setup_in(const Result& result);

 private:
  const std::string& digest_of(const std::filesystem::path& file);

  const Request& request_;
  /// As it was before a variant in this process could change it.
  std::string environment_;
  std::map<std::string, std::string> digests_;
};

}  // namespace polybench
