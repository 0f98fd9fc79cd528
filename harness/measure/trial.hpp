#pragma once

#include <filesystem>

#include "harness/api/backend.hpp"
#include "harness/api/problem.hpp"
#include "harness/check/case_store.hpp"
#include "harness/check/compare.hpp"
#include "harness/measure/case_workspace.hpp"
#include "harness/measure/method.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/results/result.hpp"

namespace polybench {

/// One variant with one case's arrays on its back end, ready to run again and again.
class Trial {
 public:
  struct Setup {
    Backend& backend;
    const KernelModule& kernel;
    /// The variant's code. Scratch arrays of the problem exist only for a classic kernel.
    std::function<void(const Problem&, Workspace&)> variant;
    bool classic;
    Method method;
    int threads;
    KnobSettings knobs;
    double timeout_seconds;
    Sizes sizes;
    /// The two differ when a float case's reference is computed in double.
    ElementType case_type, run_type;
    int store;
    CaseStore::Access access;
  };

  struct Output {
    Block block;
    ElementType type;
  };

  explicit Trial(Setup setup);

  const Setup& setup() const { return setup_; }
  const CaseWorkspace& workspace() const { return workspace_; }

  /// Restores what a run may overwrite and poisons what it must write. Then `flush_caches`, if the
  /// run is to be timed.
  void reset();
  void flush_caches();

  /// Runs the variant until the whole device is idle, and gives the seconds on the host's clock.
  double run();
  static double wall_seconds() { return polybench_wall_seconds(); }
  Backend::DeviceTime run_on_device_clock();
  /// The same run, with nothing but the variant between the two calls.
  void run_between(const std::function<void()>& before, const std::function<void()>& after);

  /// Notes the timer, the scheduling and the memory that the runs really had.
  void record_conditions(Outcome& outcome) const;

  /// Judges the last run: its outputs, its inputs and the guard zones.
  Verdict judge();
  std::vector<Output> outputs() const;
  void store_as_reference();
  void save_outputs(const std::filesystem::path& folder);

  /// Times the inputs' way to the device, and the outputs' way back. The outputs stay as they are.
  void time_transfers(Outcome& outcome);

 private:
  /// Under the timeout and the wanted scheduling.
  auto supervised(auto work);
  void run_variant();
  void upload_input(std::size_t array, Block to);
  ArrayReader reader(std::size_t array);

  Setup setup_;
  bool on_host_;
  Stopwatch stopwatch_;
  const char* scheduling_ = "";
  std::string fifo_refusal_;
  Problem stored_, problem_;
  CaseStore store_;
  GuardedMemory memory_, spare_memory_;
  /// By array. A device keeps a spare of each input that runs overwrite, to save the copy from the
  /// host.
  std::vector<Block> blocks_, spares_;
  std::vector<std::byte> staging_;
  CaseWorkspace workspace_;
};

}  // namespace polybench
