#pragma once

#include "harness/explain/explanation.hpp"
#include "harness/judge/gpu_counters.hpp"

namespace polybench {

/// One variant on one case, which can be built in other ways and run under probes. All those runs
/// share the case's input sets.
class Examination {
 public:
  /// For an original, `sizes` must be those of one of the batch's cases or of its trial case.
  Examination(const Batch& batch, const Variant& variant, const Sizes& sizes, Team team,
              KnobSettings knobs, Request request, Devices& devices);
  Examination(const Examination&) = delete;

  const Problem& problem() const { return batch_.cases.front().problem; }
  const Batch& batch() const { return batch_; }
  /// As `run` builds it, with line numbers.
  const Variant& variant() const { return variant_; }
  int threads() const { return team_.threads; }
  bool is_threaded() const { return device().threaded; }
  Device device() const { return devices_.of(variant_.manifest).device; }
  bool is_on_cpu() const { return !device().runs_beside_host() && !device().has_ranks(); }

  /// With more flags. The sanitizers and the tracer need GCC, whatever compiler the user chose.
  enum class Compiler { users, gcc };
  Variant build(const std::string& flags, Compiler compiler) const;

  Result check();
  /// In turns with those of these built-in variants that can run. Its own result comes first.
  std::vector<Result> time_beside(const std::vector<std::string>& peers);

  struct Probing {
    /// The libraries for LD_PRELOAD, and other NAME=VALUE.
    std::vector<std::string> preloaded, settings = {};
    int threads = 0;
    bool guard_zones = true;
    std::vector<std::string> tool = {};
  };
  Outcome observe(const Variant& build, const Probing& probing,
                  const Judge::FurtherRuns& further_runs = {});
  /// Under ncu. Throws as `profile_launches` does.
  std::vector<ProfiledLaunch> profile(const NcuSession& ncu,
                                      const std::vector<std::string>& options);

 private:
  Subject subject_of(const Variant& variant, const KnobSettings& knobs) const;

  Batch batch_;
  Variant variant_;
  Team team_;
  KnobSettings knobs_;
  Request request_;
  Devices& devices_;
  Judge judge_;
};

/// For `observe`, where the first run is unlike the others: it loads and sets up what they need.
inline void run_first_set_again(Verifier& verifier, ExecutorHandle& executor) {
  verifier.run(executor, *verifier.inputs().first);
}

/// The library of one of the files in harness/probes/. Throws `Unavailable` if it cannot be built.
std::string probe_library(const std::string& file);
/// The lines that a probe has printed, without its mark.
std::vector<std::string> probe_lines(const std::string& printed);
/// The name at the end of such a line.
std::string rest_of(std::istream& words);

}  // namespace polybench
