// Turns the outcomes of one batch into results, and enters them in the ledger.
#pragma once

#include <set>

#include "harness/plan/teams.hpp"
#include "harness/run/launcher.hpp"
#include "harness/run/ledger.hpp"
#include "harness/run/progress.hpp"
#include "harness/run/provenance.hpp"
#include "harness/support/last_words.hpp"

namespace polybench {

/// What the batches of a run share.
struct Run {
  const Plan& plan;
  const Request& request;
  Devices& devices;
  Ledger& ledger;
  const LastWords& last_words;
  Launcher launcher;
  Provenance provenance;
  Progress progress;
};

/// One way to run a variant in a batch.
struct Assignment {
  std::size_t case_number = 0;
  Team team = {};
  KnobSettings knobs = {};
  /// Those of `knobs` that came from the tuning store.
  KnobSettings tuned = {};
  std::string setup = {};
};

class Recorder {
 public:
  Recorder(Run& run, std::size_t batch_number)
      : run_(run), batch_(run.plan.batches[batch_number]), number_(batch_number) {}

  void begin_variant(std::size_t variant_number);
  void name_reference(std::string name) { reference_name_ = std::move(name); }

  /// The result of an earlier run, on whatever machine, that still holds.
  std::optional<Result> holding(const Variant& variant, const Assignment& assignment) const;
  /// All results of this batch are those of another machine.
  void settle_on(std::shared_ptr<const Machine> machine) { machine_ = std::move(machine); }
  /// Says whether an earlier run left a result that still holds, and if so takes that.
  bool keep_earlier(const Variant& variant, const Assignment& assignment);
  void record(const Variant& variant, const Assignment& assignment, const Outcome& outcome);
  /// Puts what was recorded on disk.
  void publish();

 private:
  bool is_news(const Assignment& assignment, const Result& result);
  Ledger::Place next_place(const Assignment& assignment) const;
  Result result_of(const Variant& variant, const Assignment& assignment,
                   const Outcome& outcome) const;

  Run& run_;
  const Batch& batch_;
  std::size_t number_, variant_number_ = 0;
  std::string reference_name_, shown_output_;
  std::set<std::string> recorded_;
  std::shared_ptr<const Machine> machine_;
};

}  // namespace polybench
