#pragma once

#include <atomic>
#include <thread>

#include "harness/sensors/sensors.hpp"

namespace polybench {

/// A counter of energy just after it has changed.
struct EnergyStep {
  double seconds, joules;
};

/// Between the first and the last step in that time. A counter that changes only ten times a second
/// is exact at those moments. Nothing if there are too few, or if it has wrapped round.
std::optional<double> mean_watts(std::span<const EnergyStep> steps, double from, double until);

/// Watches a device's counter from a thread of its own.
class EnergyMeter {
 public:
  explicit EnergyMeter(Sensors sensors);
  EnergyMeter(const EnergyMeter&) = delete;
  ~EnergyMeter() { stop(); }

  std::vector<EnergyStep> stop();

 private:
  std::vector<EnergyStep> steps_;
  std::atomic<bool> is_on_ = true;
  std::thread thread_;
};

}  // namespace polybench
