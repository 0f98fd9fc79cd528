#include "harness/explain/speed.hpp"

#include <fmt/format.h>

#include "harness/explain/bottlenecks.hpp"
#include "harness/explain/energy.hpp"
#include "harness/results/derived.hpp"

namespace polybench {
namespace {

constexpr std::size_t most_bottlenecks = 4;

/// A pattern in the code costs little if the measured time is as good as any that we know.
std::optional<Finding> finding_if_tuned(const Examination& examination,
                                        const Explanation& explanation) {
  const std::string tuned = tuned_peer_of(examination);
  const Variant& variant = examination.variant();
  const char* advice = "See whether that holds on other datasets and machines.";
  if (variant.origin == Origin::built_in && variant.name == tuned)
    return Finding{"tuned", "It is the tuned variant",
                   "The comment at the top of its file says what limits it.", advice};
  const auto& peers = explanation.budget.peer_seconds;
  if (!peers.contains(tuned)) return std::nullopt;
  const double ratio = explanation.result.outcome.seconds.value().median / peers.at(tuned);
  if (ratio > 1.15) return std::nullopt;
  return Finding{
      "tuned", "It is level with the tuned variant",
      fmt::format("It takes {:.2f} times as long as {}, measured in turns.", ratio, tuned), advice};
}

/// These two say whether there was a profile.
bool examine_on_cpu(Examination& asked, bool is_tuned, Explanation& explanation) {
  if (derived_figures(explanation.result.outcome.counters).empty())
    explanation.not_tried.emplace_back(
        "The CPU's counters of caches and branches cannot be read here. `polybench list "
        "--counters` shows those that can.");
  const Profile profile = Profile::of(asked);
  TimeBudget& budget = explanation.budget;
  budget.phases = profile.phases;
  if (!profile.why_none.empty()) {
    explanation.not_tried.push_back("There is no profile: " + profile.why_none + ".");
    return false;
  }
  budget.busy_shares = profile.busy_shares();
  budget.keep_hottest(profile.lines(is_work));
  if (is_tuned) return true;

  Findings& findings = explanation.findings;
  if (asked.is_threaded() && asked.threads() > 1 && asked.threads() <= usable_cpus() &&
      profile.was_disturbed())
    explanation.not_tried.emplace_back(
        "Other programs took CPUs away from it, so its threads' waiting says nothing. Try again "
        "on an idle machine.");
  else
    find_thread_bottlenecks(profile, asked, findings);
  find_slow_operations(profile, findings);
  if (MachineCode::knows_instructions)
    find_loop_bottlenecks(profile, asked, findings);
  else
    explanation.not_tried.emplace_back("Instructions are examined only on x86-64.");
  if (const Trace trace = Trace::of(asked); !trace.streams.empty())
    find_memory_bottlenecks(profile, trace, asked.problem(), findings);
  else
    explanation.not_tried.emplace_back(
        "Its loads and stores could not be traced. For that, GCC must compile the file.");
  return true;
}

bool examine_on_gpu(Examination& asked, bool is_tuned, Explanation& explanation) try {
  const Outcome& outcome = explanation.result.outcome;
  const Timing& on_host = outcome.seconds.value();
  std::optional measured =
      std::min(on_host.median, outcome.device_seconds.value_or(on_host).median);
  if (outcome.notes.contains(shared_note)) {
    measured.reset();
    explanation.not_tried.emplace_back(
        "Another process used the GPU, so the gaps between the launches say nothing.");
  }
  const GpuProfile profile = GpuProfile::of(asked, measured);
  TimeBudget& budget = explanation.budget;
  budget.timeline = profile.timeline;
  budget.phases = profile.phases;
  budget.keep_hottest(profile.lines());
  if (!profile.why_no_counters.empty())
    explanation.not_tried.push_back(
        "Coalescing, bank conflicts, divergence, atomics, spills, occupancy and traffic need the "
        "GPU's counters, but " +
        profile.why_no_counters + ".");
  if (is_tuned) return true;
  find_launch_bottlenecks(profile, explanation.findings);
  find_kernel_bottlenecks(profile, asked, explanation.findings);
  if (const auto& offload = asked.variant().manifest.offload)
    adapt_to_offload(profile, offload->model, explanation.findings);
  return true;
} catch (const Unavailable& obstacle) {
  explanation.not_tried.push_back(fmt::format("There is no profile: {}.", obstacle.what()));
  return false;
}

}  // namespace

std::string tuned_peer_of(const Examination& examination) {
  return examination.is_on_cpu() ? "openmp" : examination.variant().manifest.backend;
}

void explain_speed(Examination& examination, Explanation& explanation) {
  const std::optional<Finding> tuned = finding_if_tuned(examination, explanation);
  const auto examine = examination.is_on_cpu() ? examine_on_cpu : examine_on_gpu;
  const bool has_profile = examination.variant().is_script()
                               ? examine_script(examination, explanation)
                               : examine(examination, tuned.has_value(), explanation);
  measure_energy(examination, explanation);

  Findings& findings = explanation.findings;
  if (tuned) findings = {*tuned};
  std::ranges::stable_sort(findings, std::greater(), &Finding::cost);
  findings.resize(std::min(findings.size(), most_bottlenecks));
  if (findings.empty() && has_profile)
    explanation.passed.emplace_back("No common bottleneck shows in its profile.");
}

}  // namespace polybench
