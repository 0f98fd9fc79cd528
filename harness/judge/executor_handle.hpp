// An executor as the judge uses it: load, prepare, run, end. Each kind hands inputs over and checks
// outputs in its own way. Every step throws `StepFailure` unless all is well.
#pragma once

#include "harness/judge/case_inputs.hpp"
#include "harness/judge/connection.hpp"
#include "harness/plan/subject.hpp"

namespace polybench {

struct CheckedRun {
  /// By the executor's clock.
  RunReport report;
  Verdict verdict;
  /// By the judge's: from when the inputs could be seen until the outputs were fixed, and the CPU
  /// time in that. 0 where the executor is trusted with the time.
  double outer_seconds = 0, cpu_seconds = 0;
  /// How long the run, or the judge's clock, had to wait for a CPU. Known only on the host.
  double waiting_seconds = 0;
};

class ExecutorHandle {
 public:
  struct Setup {
    const Request& request;
    const Kernel& kernel;
    ElementType type;
    Subject subject;
    /// Its runs give the expected outputs. So they are in double, and the user's timeout is not
    /// for them.
    bool is_reference = false;
  };

  /// Of the kind that the subject needs.
  static std::unique_ptr<ExecutorHandle> start(const Setup& setup);
  virtual ~ExecutorHandle() = default;

  /// Starts the back end. Until `load`, no code of the variant's has run and runs are empty.
  void open(const Problem& largest);
  void load();
  /// For runs on sets with the scalars of `like`.
  virtual void prepare(const CaseInputs& inputs, const InputSet& like, const KnobSettings& knobs,
                       const Method& method);
  virtual CheckedRun run(const InputSet& set, Clock clock) = 0;
  /// The same with no check, and if need be again and again: see `RunOrder`.
  virtual CheckedRun rehearse(const InputSet& /*set*/, Clock /*clock*/,
                              int /*repeat_milliseconds*/) {
    return {};
  }
  /// The arrays as the last run left them; none if nobody has them whole.
  virtual Arrays outputs() { return {}; }
  Inspection inspect();
  void end() { connection().close(); }

  Connection& connection() { return connection_.value(); }

 protected:
  explicit ExecutorHandle(Setup setup) : setup_(std::move(setup)) {}

  Opening opening() const;
  ElementType run_type() const;
  /// What a step may take besides one run, however small the case.
  virtual double patience_seconds() const = 0;

  Setup setup_;
  std::optional<Connection> connection_;

 private:
  void set_terms(const Problem& problem);

  /// Those that the executor had before it loaded the variant.
  std::set<std::string> own_libraries_;
};

/// Why a subject's results lack some of the judge's guarantees; empty if they have all.
std::string why_unguarded(const Subject& subject, const Request& request);

}  // namespace polybench
