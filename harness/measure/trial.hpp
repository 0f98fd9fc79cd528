#pragma once

#include <filesystem>

#include "harness/api/backend.hpp"
#include "harness/api/problem.hpp"
#include "harness/check/case_store.hpp"
#include "harness/check/compare.hpp"
#include "harness/measure/case_workspace.hpp"
#include "harness/measure/method.hpp"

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

  explicit Trial(Setup setup);

  const Setup& setup() const { return setup_; }
  const CaseWorkspace& workspace() const { return workspace_; }

  /// Restores what a run may overwrite and poisons what it must write. Then `flush_caches`, if the
  /// run is to be timed.
  void reset();
  void flush_caches();

  /// Runs the variant until the whole device is idle, and gives the seconds on the host's clock.
  double run();
  Backend::DeviceTime run_on_device_clock();

  /// Judges the last run: its outputs, its inputs and the guard zones.
  Verdict judge();
  void store_as_reference();
  void save_outputs(const std::filesystem::path& folder);

  /// The seconds that the inputs take to reach the device, and the outputs to come back.
  double time_copy_in();
  double time_copy_out();

 private:
  void upload_input(std::size_t array, Block to);
  ArrayReader reader(std::size_t array);

  Setup setup_;
  bool on_host_;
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
