// The trials that a task takes, in one process or over ranks. `make_trial(case, knobs, goal)` gives
// a `Trial` or a `TiledTrial`.
#pragma once

#include "harness/measure/measure.hpp"
#include "harness/support/text.hpp"
#include "harness/worker/job.hpp"

namespace polybench {

/// Nothing if the task has no gate, or the variant passes it.
std::optional<Outcome> fault_on_gate(const Task& task, auto make_trial) {
  if (!task.gate) return std::nullopt;
  auto trial = make_trial(*task.gate, task.knobs, Goal::verify);
  Outcome outcome = verify(trial);
  if (outcome.status == Status::ok) return std::nullopt;
  outcome.reason += ", on the trial case " + sizes_text(task.gate->sizes);
  return outcome;
}

/// Verifies or measures. A verification goes on to every other candidate of each knob.
Outcome perform(const Task& task, auto make_trial) {
  if (const auto fault = fault_on_gate(task, make_trial)) return *fault;

  Outcome outcome;
  std::vector<KnobSettings> others;
  {
    auto trial = make_trial(task.subject, task.knobs, task.goal);
    outcome = task.goal == Goal::measure ? measure(trial) : verify(trial);
    if constexpr (requires { trial.save_outputs(task.save_folder); })
      if (!task.save_folder.empty()) trial.save_outputs(task.save_folder);
    if (task.goal == Goal::measure) return outcome;
    for (const auto& [name, knob] : trial.workspace().knobs())
      for (const int candidate : knob.candidates)
        if (candidate != knob.value && !task.knobs.contains(name))
          others.emplace_back(task.knobs)[name] = candidate;
  }
  for (const KnobSettings& knobs : others) {
    if (outcome.status != Status::ok) break;
    auto trial = make_trial(task.subject, knobs, Goal::verify);
    Outcome other = verify(trial);
    other.error = std::max(other.error, outcome.error);
    outcome.error = other.error;
    if (other.status == Status::ok) continue;
    other.reason += ", with the knobs " + knobs_text(other.knobs);
    outcome = other;
  }
  return outcome;
}

}  // namespace polybench
