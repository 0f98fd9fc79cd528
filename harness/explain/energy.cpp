#include "harness/explain/energy.hpp"

#include "harness/sensors/energy_meter.hpp"
#include "polybench.h"

namespace polybench {

void measure_energy(Examination& examination, Explanation& explanation) {
  // A card's counter changes about ten times a second, and its power takes a moment to rise.
  constexpr int repeat_milliseconds = 1300;
  constexpr double window_seconds = 1, least_busy_share = 0.5;
  const auto give_up = [&](const std::string& reason) {
    explanation.not_tried.push_back("Energy: " + reason + ".");
  };
  Device device = examination.device();
  // Code that makes its own copies counts as the host's, but it is the card that works.
  if (device.runs_beside_host()) device.memory_bytes = 1;
  const Sensors sensors = sensors_of(device);
  if (!sensors().joules)
    return give_up(device.is_host() ? "RAPL's counters are missing, or only root may read them"
                                    : "this GPU has no counter for it");

  std::optional<double> watts;
  double busy_share = 0;
  examination.observe(examination.variant(), {}, [&](Verifier& verifier, ExecutorHandle& executor) {
    EnergyMeter meter(sensors);
    const InputSet& set = *verifier.inputs().first;
    busy_share = executor.rehearse(set, Clock::host, repeat_milliseconds).report.seconds;
    const double end = polybench_wall_seconds();
    watts = mean_watts(meter.stop(), end - window_seconds, end);
  });
  if (!watts) return give_up("its counter gave no steady reading");
  if (busy_share < least_busy_share)
    return give_up("the runs are shorter than the work between them, so choose a larger dataset");
  explanation.budget.energy = {*watts * explanation.result.outcome.seconds.value().median, *watts};
}

}  // namespace polybench
