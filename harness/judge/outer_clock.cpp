#include "harness/judge/outer_clock.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/protocol/shared_arrays.hpp"

namespace polybench {
namespace {

// To wake a stopped process and its threads, and to stop them again.
constexpr double least_slack_seconds = 300e-6;
constexpr double slowest_pass_bytes_a_second = 1e9;

}  // namespace

OuterClock::OuterClock(const Subject& subject, const Problem& problem, const Method& method)
    : subject_(subject),
      slack_seconds_{{Clock::host, least_slack_seconds}, {Clock::device, least_slack_seconds}} {
  // The executor then has to pass over the arrays itself, once it can see them.
  if (subject.found.device.is_host() && (!method.cold_cache || !method.guard_zones))
    slack_seconds_[Clock::host] +=
        (method.guard_zones ? 1 : 3) * problem.bytes_where() / slowest_pass_bytes_a_second;
}

void OuterClock::calibrate(ExecutorHandle& executor, const InputSet& set) {
  constexpr int empty_runs = 3;
  if (subject_.is_trusted) return;
  for (auto& [clock, slack] : slack_seconds_) {
    std::vector<double> overheads;
    for (int number = 0; number < empty_runs; number++) {
      const CheckedRun run = executor.rehearse(set, clock, 0);
      overheads.push_back(run.outer_seconds - run.report.seconds);
    }
    slack = least_slack_seconds + 1.5 * summarize(overheads).median;
  }
}

double OuterClock::earned_seconds(const CheckedRun& run, Clock clock) {
  constexpr double shortest_seconds = 1e-9, worth_a_note = 1.1;
  const double own = std::max(run.report.seconds, shortest_seconds);
  const double by_clock = run.outer_seconds - slack_seconds_[clock];
  const double by_threads = run.cpu_seconds / subject_.team.threads - slack_seconds_[clock];
  samples_++;
  if (by_threads > worth_a_note * std::max(own, by_clock))
    raised_by_threads_++;
  else if (by_clock > worth_a_note * own)
    raised_by_clock_++;
  return std::max({own, by_clock, by_threads});
}

void OuterClock::describe_in(Outcome& outcome) const {
  if (subject_.is_trusted) return;
  outcome.slack_seconds =
      std::max(slack_seconds_.at(Clock::host), slack_seconds_.at(Clock::device));
  if (2 * (raised_by_clock_ + raised_by_threads_) < samples_) return;
  outcome.notes[corrected_note] =
      raised_by_threads_ > raised_by_clock_
          ? fmt::format(
                "it kept more CPUs busy than the {0} it was given, so its time is its CPU "
                "time divided by {0}",
                subject_.team.threads)
          : "the judge's clock showed more than its own did: it works outside its call, or the "
            "machine is busy";
}

}  // namespace polybench
