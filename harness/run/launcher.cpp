#include "harness/run/launcher.hpp"

#include <algorithm>
#include <set>

#include "harness/results/columns.hpp"
#include "harness/support/host.hpp"
#include "harness/support/text.hpp"
#include "harness/worker/supervisor.hpp"
#include "harness/worker/worker.hpp"

namespace polybench {
namespace {

/// Every worker meets the same obstacles, and the user hears of each once.
void warn_of_missing_instruments(const Outcome& outcome) {
  static std::set<std::string> given;
  const auto warn_once = [](const std::string& message) {
    if (given.insert(message).second) warn(printable(message));
  };
  if (const auto refusal = outcome.notes.find(fifo_refusal_note); refusal != outcome.notes.end())
    warn_once("measuring without FIFO scheduling: " + refusal->second);
  for (const Counter& counter : outcome.counters)
    if (!counter.reason.empty()) warn_once("cannot count " + counter.event + ": " + counter.reason);
}

}  // namespace

Outcome outcome_of_unusable(const Variant& variant) {
  return variant.why_failed.empty() ? Outcome::of(Status::skipped, variant.why_skipped)
                                    : Outcome::of(Status::failed, variant.why_failed);
}

Task Launcher::task(Goal goal, const Variant& variant, const StoredCase& subject,
                    const Problem& problem) const {
  Task task;
  task.goal = goal;
  task.variant_module = variant.module;
  task.subject = subject;
  task.seed = request_.seed;
  task.threads = variant.manifest.classic ? 1 : usable_cpus();
  // Room for a library's first load, and for code far slower than the classic nest. A debugger's
  // user takes longer still. The user's own limit is for the variants, not for their reference.
  task.timeout_seconds = request_.in_process ? 0 : 30 + 30 * problem.classic_seconds();
  if (request_.timeout_seconds > 0 && goal != Goal::reference)
    task.timeout_seconds = request_.timeout_seconds;
  return task;
}

Job Launcher::job(const Kernel& kernel, const Variant& variant, std::vector<Task> tasks) const {
  return {kernel.problem_module(),
          Folders::of_this_program().backend_module(variant.manifest.backend),
          variant.manifest.classic,
          request_.method,
          std::move(tasks),
          request_.launcher,
          devices_.of(variant.manifest.backend).number};
}

std::vector<Outcome> Launcher::launch(const Kernel& kernel, const Variant& variant,
                                      std::vector<Task> tasks) const {
  const Job whole = job(kernel, variant, std::move(tasks));
  std::vector<Outcome> outcomes;
  const auto keep = [&](const Reply& reply) { outcomes.push_back(reply.outcome); };
  if (request_.in_process)
    do_job(whole, keep);
  else
    std::ranges::for_each(supervise(whole), keep);
  std::ranges::for_each(outcomes, warn_of_missing_instruments);
  return outcomes;
}

}  // namespace polybench
