#include "harness/sensors/energy_meter.hpp"

#include <algorithm>

#include "polybench.h"

namespace polybench {

std::optional<double> mean_watts(std::span<const EnergyStep> steps, double from, double until) {
  constexpr int fewest_steps = 4;
  const auto first = std::ranges::lower_bound(steps, from, {}, &EnergyStep::seconds);
  const auto end = std::ranges::upper_bound(steps, until, {}, &EnergyStep::seconds);
  if (end - first < fewest_steps || !std::ranges::is_sorted(first, end, {}, &EnergyStep::joules))
    return std::nullopt;
  return (end[-1].joules - first->joules) / (end[-1].seconds - first->seconds);
}

EnergyMeter::EnergyMeter(Sensors sensors)
    : thread_([this, sensors = std::move(sensors)] {
        for (; is_on_; std::this_thread::sleep_for(std::chrono::milliseconds(5)))
          if (const std::optional<double> joules = sensors().joules;
              joules && (steps_.empty() || steps_.back().joules != *joules))
            steps_.push_back({polybench_wall_seconds(), *joules});
      }) {}

std::vector<EnergyStep> EnergyMeter::stop() {
  is_on_ = false;
  if (thread_.joinable()) thread_.join();
  return steps_;
}

}  // namespace polybench
