// The one way to a result, for run, check, compare, tune, burn and Google Benchmark.
#pragma once

#include <array>

#include "harness/judge/verifier.hpp"

namespace polybench {

/// Of a variant that is skipped or did not compile.
Outcome outcome_of_unusable(const Variant& variant);

/// For the cases of one batch. It keeps their input sets, which it makes when they are first
/// needed.
class Judge {
 public:
  using Listener = std::function<void(const Subject&, const Outcome&)>;
  using Outcomes = std::array<Outcome, 2>;

  Judge(const Batch& batch, const Request& request, Devices& devices)
      : batch_(batch), request_(request), devices_(devices) {}

  /// Checks and times the subjects in turns, or only checks them if that is the request. The
  /// listener hears of each when it is done. In a batch of several cases a variant's first fault
  /// tells enough, and its further subjects get no outcome.
  void measure(std::span<const Subject> subjects, const Listener& listener);
  Outcome measure(const Subject& subject);
  /// Gives both one short turn after another, until that is enough or one of them has no time.
  Outcomes measure_pair(std::array<Subject, 2> subjects,
                        const std::function<bool(const Outcomes&)>& is_enough);
  /// For a probe or a sanitizer: makes a checked run of the first set in one executor, and then
  /// whatever further runs are wanted. The outcome has no time.
  using FurtherRuns = std::function<void(Verifier&, ExecutorHandle&)>;
  Outcome observe(const Subject& subject, const FurtherRuns& further_runs = {});

  /// Makes the subject's input sets now. Threads may then measure such subjects side by side.
  /// Throws `NoReference`.
  void provide_for(const Subject& subject) { references().provide_for(subject); }

 private:
  struct Progress;

  References& references();
  void time_in_turns(std::span<const Subject> subjects, const Listener& listener);
  /// Gives the outcome once there is one.
  std::optional<Outcome> take_turn(Progress& progress);
  void check_in_order(std::span<const Subject> subjects, const Listener& listener);
  /// As many as one executor gets through.
  std::vector<Outcome> check_together(std::span<const Subject> subjects);

  /// Does `work` with a fresh executor, and ends that. Gives the failure, if there is one.
  std::optional<Outcome> with_executor(const Subject& subject, std::string& printed,
                                       const std::function<void(ExecutorHandle&)>& work);
  Outcome labelled(Outcome outcome, const Subject& subject);
  bool is_right_on_one_thread(Subject subject, bool on_trial);
  /// Null unless it is a build of its own.
  const Variant* trial_build_of(const Variant& variant) const;

  const Batch& batch_;
  const Request& request_;
  Devices& devices_;
  std::optional<References> references_;
};

}  // namespace polybench
