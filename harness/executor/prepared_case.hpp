#pragma once

#include "harness/executor/case_workspace.hpp"
#include "harness/executor/counter_pass.hpp"
#include "harness/executor/stopwatch.hpp"
#include "harness/protocol/shared_arrays.hpp"

namespace polybench {

Problem define_problem(const Preparation& preparation, std::span<void* const> addresses);

/// One variant with one case's arrays on its back end, ready to run again and again.
class PreparedCase {
 public:
  struct Code {
    /// Without a variant, runs are empty.
    std::function<void(const Problem&, Workspace&)> run = [](const Problem&, Workspace&) {};
    /// Only a classic kernel has the problem's scratch arrays.
    bool classic = false;
    /// Outside the clock, while the inputs may still be missing.
    std::function<void(const Problem&)> before_run = {};
    /// Just before the clock starts, for a way to the variant's code that should not be cold.
    std::function<void()> wake = {};
    /// As an offloaded region does.
    bool waits_for_launches = false;
  };

  /// The two moments of a run at which the judge takes a hand.
  struct Handshake {
    /// Returns when the run may start, with the key of the inputs' mask or with 0.
    std::function<std::uint64_t()> wait_for_go;
    std::function<void(const RunReport&)> report;
  };

  PreparedCase(Backend& backend, const Opening& opening, Code code, Preparation preparation);

  void run(const RunOrder& order, const Handshake& handshake);
  /// Copies these arrays from the device to the shared ones.
  void fetch(const std::vector<int>& arrays);
  Inspection inspect() const;
  /// How many runs with `Clock::counters` must follow.
  int plan_counters();
  /// Times the inputs' way to the device, and the outputs' way back.
  TransferTimes time_transfers();

 private:
  void take_inputs(int kept_set);
  /// Poisons what a run must write, so that no run can use what an earlier one computed.
  void reset();
  void unmask_inputs(std::uint64_t key);
  void set_caches();
  RunReport time_run(Clock clock);
  RunReport repeat_for(double seconds);

  Backend& backend_;
  Code code_;
  Preparation preparation_;
  int threads_;
  bool on_host_, works_in_shared_;
  Stopwatch stopwatch_;
  Problem problem_;
  SharedArrays shared_;
  GuardedMemory memory_, kept_memory_;
  /// By array.
  std::vector<Block> blocks_;
  std::map<int, std::vector<Block>> kept_sets_;
  CaseWorkspace workspace_;
  const char* scheduling_ = "";
  std::string fifo_refusal_;
  std::vector<Counter> counters_;
  std::vector<CounterPass> passes_left_;
};

}  // namespace polybench
