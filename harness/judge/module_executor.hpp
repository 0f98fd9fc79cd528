#pragma once

#include "harness/judge/executor_handle.hpp"
#include "harness/protocol/shared_arrays.hpp"
#include "harness/support/files.hpp"

namespace polybench {

/// One process that loads a compiled variant. The judge gives it inputs and reads its outputs in
/// the shared arrays.
class ModuleExecutor final : public ExecutorHandle {
 public:
  explicit ModuleExecutor(const Setup& setup);
  ~ModuleExecutor() override;

  void prepare(const CaseInputs& inputs, const InputSet& like, const KnobSettings& knobs,
               const Method& method) override;
  CheckedRun run(const InputSet& set, Clock clock) override;
  CheckedRun rehearse(const InputSet& set, Clock clock, int repeat_milliseconds) override {
    return perform(set, clock, repeat_milliseconds);
  }
  Arrays outputs() override;

  /// A run of a reference, which nothing checks. The outputs are rounded to the case's type.
  Arrays compute(const InputSet& set);

 private:
  /// What the judge knows of an input set in this preparation.
  struct Known {
    int number = 0;
    /// By array: of the inputs, and of outputs that have been found right.
    std::vector<std::optional<std::uint64_t>> checksums = {};
    double error = 0;
    /// Where every run must repeat the first.
    std::optional<InputSet> first_outputs = {};
  };

  double patience_seconds() const override {
    const Subject& subject = setup_.subject;
    return subject.found.device.runs_beside_host() || subject.variant->is_script() ? 30 : 5;
  }
  CheckedRun perform(const InputSet& set, Clock clock, int repeat_milliseconds = 0);
  void hand_over(const InputSet& set, Known& known, std::uint64_t mask_key);
  Verdict check(const InputSet& set, const std::vector<std::uint64_t>& checksums);
  void fetch(const std::vector<int>& arrays);

  Descriptor shared_file_;
  std::optional<TemporaryFolder> own_folder_;
  const Problem* problem_ = nullptr;
  std::optional<SharedArrays> shared_;
  /// The shared arrays in the case's type, which is narrower for the reference of a float case.
  std::vector<Block> arrays_;
  bool works_in_shared_ = false, flushes_ = false, keeps_sets_ = false;
  std::map<const InputSet*, Known> known_;
};

}  // namespace polybench
