#pragma once

#include "harness/api/ranks.hpp"
#include "harness/api/variant.hpp"
#include "harness/check/compare.hpp"
#include "harness/check/tiled_array.hpp"
#include "harness/measure/case_workspace.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/results/result.hpp"

namespace polybench {

/// As `Trial`, for one of the ranks that share a case. All make the same calls and get the same
/// answers.
class TiledTrial {
 public:
  struct Setup {
    Backend& backend;
    Ranks& ranks;
    const KernelModule& kernel;
    VariantEntry& variant;
    Method method;
    int threads;
    KnobSettings knobs;
    double timeout_seconds;
    Sizes sizes;
    ElementType type;
    std::uint64_t seed;
  };

  explicit TiledTrial(Setup setup);

  const Setup& setup() const { return setup_; }
  const CaseWorkspace& workspace() const { return workspace_; }

  void reset();
  void flush_caches();
  /// The seconds of the slowest rank.
  double run();
  /// A clock that the ranks agree on.
  double wall_seconds();
  Verdict judge();
  /// With the bytes that all ranks sent in the last run, and the most memory that one has had.
  void record_conditions(Outcome& outcome);

 private:
  void make_tiles();
  /// For the harness's own work, during which a rank can wait for one that has died.
  double patience_seconds() const;

  Setup setup_;
  Stopwatch stopwatch_;
  Problem problem_;
  GuardedMemory memory_;
  std::vector<TiledArray> arrays_;
  CaseWorkspace workspace_;
  double bytes_sent_ = 0;
};

}  // namespace polybench
