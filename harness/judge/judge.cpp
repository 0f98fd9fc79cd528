#include "harness/judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

#include "harness/catalog/source_places.hpp"
#include "harness/judge/gpu_counters.hpp"
#include "harness/judge/measurement.hpp"
#include "harness/judge/offload_proof.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr double seconds_on_one_thread = 0.3;

/// The reference has found that a wrong run was right, so the work is to be done again.
struct Overturned {};

Outcome with_place_in_traceback(Outcome outcome, const Variant& variant) {
  const std::string source = absolute(variant.source), mark = "File \"" + source + "\", line ";
  if (const std::size_t at = outcome.reason.rfind(mark); at != std::string::npos)
    outcome.place = Place::of(source + ":" + outcome.reason.substr(at + mark.size(), 8));
  return outcome;
}

Outcome with_place_of_crash(Outcome outcome, const Variant& variant) {
  const std::vector<Address>& stack = outcome.stack;
  if (variant.is_script()) return with_place_in_traceback(std::move(outcome), variant);
  if (stack.empty()) return outcome;
  const std::map<Address, Place> places = places_of({stack.begin(), stack.end()}, variant);
  for (const Address address : stack)
    if (!outcome.place) outcome.place = places.at(address);
  if (outcome.place) outcome.reason += ", at " + outcome.place.text();
  return outcome;
}

bool can_share_executor(const Subject& a, const Subject& b) {
  return a.variant->module == b.variant->module && a.variant->name == b.variant->name &&
         a.team == b.team;
}

}  // namespace

struct Judge::Progress {
  const Subject& subject;
  std::optional<Verifier> verifier = {};
  std::optional<Measurement> measurement = {};
  std::string printed = {};

  Outcome completed(Outcome outcome) const {
    outcome.printed = printed;
    if (verifier) outcome.reference = verifier->outcome().reference;
    return outcome;
  }
};

Outcome outcome_of_unusable(const Variant& variant) {
  return variant.why_failed.empty() ? Outcome::of(Status::skipped, variant.why_skipped)
                                    : Outcome::of(Status::failed, variant.why_failed);
}

References& Judge::references() {
  if (!references_) references_.emplace(batch_, request_, devices_);
  return *references_;
}

void Judge::measure(std::span<const Subject> subjects, const Listener& listener) {
  const Listener tell = [&](const Subject& subject, const Outcome& outcome) {
    listener(subject, labelled(outcome, subject));
  };
  if (request_.check_only) return check_in_order(subjects, tell);
  time_in_turns(subjects, tell);
}

Outcome Judge::measure(const Subject& subject) {
  Outcome outcome;
  measure({&subject, 1}, [&](const Subject&, const Outcome& its) { outcome = its; });
  return outcome;
}

Outcome Judge::observe(const Subject& subject, const FurtherRuns& further_runs) {
  try {
    Verifier verifier(subject, request_, references(), references().provide_for(subject));
    std::string printed;
    Outcome outcome = with_executor(subject, printed, [&](ExecutorHandle& executor) {
                        executor.load();
                        verifier.run_first_set(executor, request_.method);
                        if (further_runs) further_runs(verifier, executor);
                      }).value_or(verifier.outcome());
    outcome.printed = printed;
    return outcome;
  } catch (const NoReference& failure) {
    return Outcome::of(Status::failed, failure.what());
  }
}

const Variant* Judge::trial_build_of(const Variant& variant) const {
  const auto build = batch_.builds.find({variant.name, batch_.trial});
  return build != batch_.builds.end() && build->second.usable() ? &build->second : nullptr;
}

bool Judge::is_right_on_one_thread(Subject subject, bool on_trial) {
  if (subject.variant->origin == Origin::built_in || subject.team.threads < 2 ||
      subject.team.ranks > 0 || request_.in_process ||
      (!on_trial && !is_quick_to_repeat(batch_.cases[subject.case_number].problem)))
    return false;
  subject.team.threads = 1;
  subject.save_folder.clear();
  if (const Variant* build = trial_build_of(*subject.variant); build && on_trial)
    subject.variant = build;
  Verifier verifier(subject, request_, references(), references().provide_for(subject));
  std::string printed;
  try {
    return !with_executor(subject, printed, [&](ExecutorHandle& executor) {
      executor.load();
      if (on_trial) return verifier.pass_trial(executor);
      // A fault that shows only now and then needs as many chances as it has had.
      const double end = polybench_wall_seconds() + seconds_on_one_thread;
      do
        verifier.pass_check(executor);
      while (polybench_wall_seconds() < end);
    });
  } catch (const Overturned&) {
    return false;
  }
}

Outcome Judge::labelled(Outcome outcome, const Subject& subject) {
  if (subject.variant->origin == Origin::built_in) outcome.notes.erase(declined_note);
  if (outcome.status == Status::skipped) return outcome;
  const bool is_wrong = outcome.status == Status::wrong;
  if (is_wrong && is_right_on_one_thread(subject, outcome.was_on_trial)) {
    outcome.clues.insert(Clue::right_on_one_thread);
    outcome.reason += fmt::format(". It was right on one thread and wrong on {}, as with a race",
                                  subject.team.threads);
  }
  // TF32 keeps 10 bits of a float's 23.
  if (const double error = outcome.error.value_or(0);
      is_wrong && batch_.type == ElementType::float32 && subject.found.device.runs_cuda() &&
      error > 2e-5 && error < 1e-2 && !outcome.clues.contains(Clue::only_at_edge)) {
    outcome.clues.insert(Clue::tf32);
    outcome.reason +=
        ". That is about the precision of TF32, which tensor cores use for floats. JAX and Triton "
        "do so by default: ask for precision=\"highest\" or input_precision=\"ieee\"";
  }
  const bool has_no_cause = outcome.clues.empty() || outcome.clues == std::set{Clue::only_at_edge};
  if (const std::string& advice = subject.variant->advice;
      is_wrong && has_no_cause && !outcome.reason.starts_with("right in") && !advice.empty())
    outcome.reason += ". " + advice;
  if (references_) outcome.tolerance = references_->tolerance_of(subject.case_number);
  note_offload(subject.variant->manifest, outcome);
  outcome.secret = fmt::format("{:016x}", request_.secret);
  if (const std::string why = why_unguarded(subject, request_); !why.empty())
    outcome.notes[unguarded_note] = why;
  return outcome;
}

std::optional<Outcome> Judge::with_executor(const Subject& subject, std::string& printed,
                                            const std::function<void(ExecutorHandle&)>& work) {
  auto executor = ExecutorHandle::start({request_, batch_.kernel, batch_.type, subject});
  const auto release = [&] {
    // Every turn prints about the same, so the first that prints speaks for all.
    if (printed.empty()) printed = executor->connection().take_printed();
    executor.reset();
  };
  try {
    executor->open(batch_.cases[subject.case_number].problem);
    work(*executor);
    executor->end();
    release();
    return std::nullopt;
  } catch (const Dispute& dispute) {
    release();
    if (!subject.after_run && references().overturns(dispute.set, *dispute.found))
      throw Overturned();
    return dispute.outcome;
  } catch (const StepFailure& failure) {
    release();
    return with_place_of_crash(failure.outcome, *subject.variant);
  }
}

void Judge::time_in_turns(std::span<const Subject> subjects, const Listener& listener) {
  std::list<Progress> waiting;
  for (const Subject& subject : subjects)
    waiting.emplace_back(subject);
  const auto share_done = [](const Progress& progress) {
    return progress.measurement ? progress.measurement->progress() : 0;
  };
  while (!waiting.empty()) {
    // So the turns of one that has few are spread evenly among those of the others.
    const auto next = std::ranges::min_element(waiting, {}, share_done);
    if (std::optional<Outcome> outcome = take_turn(*next)) {
      if (!request_.in_process) count_on_gpu(*this, next->subject, *outcome);
      listener(next->subject, next->completed(*outcome));
      waiting.erase(next);
    } else {
      waiting.splice(waiting.end(), waiting, next);
    }
  }
}

Judge::Outcomes Judge::measure_pair(std::array<Subject, 2> subjects,
                                    const std::function<bool(const Outcomes&)>& is_enough) {
  subjects[0].has_partner = subjects[1].has_partner = true;
  std::array<Progress, 2> both = {Progress{subjects[0]}, Progress{subjects[1]}};
  Outcomes outcomes;
  // They go first in turn, since the second finds the machine as the first has left it.
  for (int first = 0;; first = 1 - first) {
    for (const int side : {first, 1 - first}) {
      std::optional<Outcome> outcome;
      while (!outcome)
        outcome = take_turn(both[side]);
      outcomes[side] = labelled(both[side].completed(*outcome), subjects[side]);
    }
    if (!outcomes[0].seconds || !outcomes[1].seconds || is_enough(outcomes)) return outcomes;
    for (Progress& progress : both)
      progress.measurement.value().extend();
  }
}

std::optional<Outcome> Judge::take_turn(Progress& progress) {
  const Subject& subject = progress.subject;
  try {
    if (!progress.measurement) {
      Verifier& verifier = progress.verifier.emplace(subject, request_, references(),
                                                     references().provide_for(subject));
      progress.measurement.emplace(subject, request_, verifier);
      // A module for one case cannot run the trial case, which therefore has its own. A program may
      // well refuse to compile for such sizes. That is as good as baking its own in.
      if (const Variant* build = trial_build_of(*subject.variant)) {
        Subject on_trial = subject;
        on_trial.variant = build;
        std::string printed;
        if (auto failure = with_executor(on_trial, printed, [&](ExecutorHandle& executor) {
              executor.load();
              verifier.pass_trial(executor);
            })) {
          progress.printed = printed;
          return failure;
        }
      }
      if (!request_.in_process)
        if (auto failure = why_not_offloaded(*this, subject)) {
          progress.printed = failure->printed;
          return failure;
        }
    }
    Measurement& measurement = *progress.measurement;
    if (auto failure = with_executor(subject, progress.printed, [&](ExecutorHandle& executor) {
          measurement.take_turn(executor);
        }))
      return failure;
    return measurement.is_sampled() ? std::optional(measurement.outcome()) : std::nullopt;
  } catch (const Overturned&) {
    progress.measurement.reset();
    return std::nullopt;
  } catch (const NoReference& failure) {
    return Outcome::of(Status::failed, failure.what());
  }
}

void Judge::check_in_order(std::span<const Subject> subjects, const Listener& listener) {
  std::set<std::string> faulty;
  while (!subjects.empty()) {
    if (batch_.cases.size() > 1 && faulty.contains(subjects.front().variant->name)) {
      subjects = subjects.subspan(1);
      continue;
    }
    const auto others = std::ranges::find_if_not(
        subjects, [&](const Subject& next) { return can_share_executor(subjects.front(), next); });
    for (const Outcome& outcome : check_together({subjects.begin(), others})) {
      if (outcome.is_fault()) faulty.insert(subjects.front().variant->name);
      listener(subjects.front(), outcome);
      subjects = subjects.subspan(1);
    }
  }
}

std::vector<Outcome> Judge::check_together(std::span<const Subject> subjects) {
  std::vector<Outcome> outcomes;
  std::string printed, reference;
  std::optional<Outcome> failure;
  try {
    reference = references().provide_for(subjects.front()).reference;
    failure = with_executor(subjects.front(), printed, [&](ExecutorHandle& executor) {
      executor.load();
      for (const Subject& subject : subjects) {
        Verifier verifier(subject, request_, references(), references().provide_for(subject));
        try {
          verifier.pass_check(executor);
          outcomes.push_back(verifier.outcome());
        } catch (const StepFailure& obstacle) {
          if (obstacle.outcome.is_fault()) throw;
          outcomes.push_back(obstacle.outcome);
        }
        outcomes.back().printed = executor.connection().take_printed();
      }
    });
  } catch (const Overturned&) {
    return outcomes;
  } catch (const NoReference& missing) {
    failure = Outcome::of(Status::failed, missing.what());
  }
  // A failure after the last case, such as a crash at the end, is that case's.
  if (failure && outcomes.size() == subjects.size()) outcomes.pop_back();
  if (failure) outcomes.emplace_back(*failure).reference = reference;
  outcomes.back().printed += printed;
  return outcomes;
}

}  // namespace polybench
