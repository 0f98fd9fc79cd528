#pragma once

#include "harness/measure/trial.hpp"

namespace polybench {

/// A stretch of runs, back to back.
struct Stretch {
  long runs = 0;
  double median_seconds = 0;
  /// The share of the stretch that the runs took. The rest went to resetting and checking.
  double busy = 0;
};

/// Keeps a trial running, and checks every run. Outputs within the leeway of the first run's are
/// right too, and that comparison stays on the device. Others are judged in full.
class Soak {
 public:
  explicit Soak(Trial::Setup setup);

  /// At least one run. The stretch is set only if all were right.
  Outcome run_for(double seconds, std::optional<Stretch>& stretch);

 private:
  bool repeats_first_run() const;

  Trial trial_;
  GuardedMemory first_outputs_;
  double leeway_ = 0;
};

}  // namespace polybench
