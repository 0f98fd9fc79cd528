#include "harness/measure/measure.hpp"

#include "harness/measure/counter_pass.hpp"
#include "harness/sensors/sensors.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr std::size_t fewest_samples = 6, most_samples = 200;
constexpr double wanted_spread = 0.01, sampling_seconds = 0.8;
// On the CPU, set-up is lost in a first run this long, and more runs would try the user's patience.
constexpr double long_run_seconds = 2;

void judge_into(Outcome& outcome, auto& trial) {
  const Verdict verdict = trial.judge();
  outcome.error = std::max(outcome.error.value_or(0), verdict.error);
  outcome.status = verdict.fault.empty() ? Status::ok : Status::wrong;
  outcome.reason = verdict.fault;
  outcome.notes = trial.workspace().notes();
  for (const auto& [name, knob] : trial.workspace().knobs()) {
    outcome.knobs[name] = knob.value;
    outcome.knob_candidates[name] = knob.candidates;
  }
}

Timing sample(auto& trial, double budget_seconds, auto timed_run) {
  const std::size_t repeat = trial.setup().method.repeat;
  const double deadline = trial.wall_seconds() + budget_seconds;
  std::vector<double> samples;
  const auto enough = [&] {
    if (repeat > 0) return samples.size() == repeat;
    return samples.size() >= fewest_samples &&
           (samples.size() == most_samples || trial.wall_seconds() > deadline ||
            summarize(samples).spread() <= wanted_spread);
  };
  while (!enough()) {
    trial.reset();
    trial.flush_caches();
    samples.push_back(timed_run());
  }
  return summarize(std::move(samples));
}

void note_disturbances(const Reading& reading, Outcome& outcome) {
  if (!reading.throttles.empty())
    outcome.notes[throttled_note] = join({reading.throttles.begin(), reading.throttles.end()});
  if (reading.processes > 1) outcome.notes[shared_note] = "another process used the card";
}

void sample_device(Trial& trial, const Sensors& sensors, Outcome& outcome) {
  const Timing host = sample(trial, sampling_seconds / 2, [&] { return trial.run(); });
  note_disturbances(sensors(), outcome);
  double blind_seconds = 0;
  const Timing device = sample(trial, sampling_seconds / 2, [&] {
    const Backend::DeviceTime time = trial.run_on_device_clock();
    blind_seconds = time.blind_seconds;
    return time.seconds;
  });
  note_disturbances(sensors(), outcome);
  outcome.seconds = host;
  outcome.device_seconds = device;
  // Work on a stream that the device's clock does not wait for must not look free.
  if (device.median + blind_seconds < 0.75 * host.median) {
    outcome.device_seconds = host;
    outcome.notes["device_clock"] = "it missed some of the work, so the host's time stands in";
  }
}

/// Judges a later run. A wrong one wipes out all that was measured.
bool is_still_right(Outcome& outcome, auto& trial, const std::string& which_run) {
  Outcome later;
  later.error = outcome.error;
  judge_into(later, trial);
  outcome.error = later.error;
  if (later.status == Status::ok) return true;
  later.reason = "right in its first run but not " + which_run + ": " + later.reason;
  outcome = later;
  return false;
}

void count_events(Trial& trial, Outcome& outcome, bool on_host) {
  for (const std::string& event : trial.setup().method.counters)
    outcome.counters.push_back(
        {event,
         {},
         on_host ? "" : "events are counted on the CPU, and this variant runs on a GPU"});
  if (!on_host) return;
  for (const CounterPass& pass : plan_passes(outcome.counters)) {
    run_pass(pass, trial);
    if (!is_still_right(outcome, trial, "under counters")) return;
  }
}

Outcome run_and_judge(auto& trial) {
  Outcome outcome;
  trial.reset();
  trial.run();
  judge_into(outcome, trial);
  return outcome;
}

}  // namespace

Outcome verify(Trial& trial) { return run_and_judge(trial); }
Outcome verify(TiledTrial& trial) { return run_and_judge(trial); }

// The first run is never a sample, however long: the runtime is still learning its tasks' times.
Outcome measure(TiledTrial& trial) {
  Outcome outcome = verify(trial);
  if (outcome.status != Status::ok) return outcome;
  outcome.seconds = sample(trial, sampling_seconds, [&] { return trial.run(); });
  if (is_still_right(outcome, trial, "in its last")) trial.record_conditions(outcome);
  return outcome;
}

Outcome measure(Trial& trial) {
  const Device device = trial.setup().backend.device();
  const bool on_host = device.is_host();
  const Sensors sensors = on_host ? Sensors() : sensors_of(device);
  Outcome outcome;
  trial.reset();
  trial.flush_caches();
  const double first_seconds = trial.run();
  judge_into(outcome, trial);
  if (outcome.status != Status::ok) return outcome;

  if ((on_host || device.is_cpu()) && first_seconds > long_run_seconds &&
      trial.setup().method.repeat <= 1) {
    outcome.seconds = summarize({first_seconds});
    if (!on_host) outcome.device_seconds = outcome.seconds;
  } else {
    if (on_host)
      outcome.seconds = sample(trial, sampling_seconds, [&] { return trial.run(); });
    else
      sample_device(trial, sensors, outcome);
    if (!is_still_right(outcome, trial, "in its last")) return outcome;
  }
  trial.record_conditions(outcome);
  if (!on_host) trial.time_transfers(outcome);
  count_events(trial, outcome, on_host);
  return outcome;
}

}  // namespace polybench
