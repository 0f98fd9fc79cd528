// What the planner asks of a worker, and what it gets back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/case_workspace.hpp"
#include "harness/measure/method.hpp"
#include "harness/measure/soak.hpp"
#include "harness/results/result.hpp"

namespace polybench {

/// A case, with the descriptor of its `CaseStore`.
struct StoredCase {
  ElementType type = ElementType::float64;
  Sizes sizes;
  int store = -1;
};

enum class Goal {
  probe,      // describe the back end's device
  reference,  // run in double, and put the outputs in the case's store
  verify,     // run and judge, with every candidate of each knob that is not set
  measure,
  ceilings,     // the task's module is the back end's `CeilingProbe`
  soak,         // run and check for `amount` seconds; a job's tasks are all alike
  test_memory,  // `amount` is the share of the device's free memory
};

struct Task {
  Goal goal = Goal::probe;
  std::string variant_module;
  StoredCase subject;
  /// A small case to pass first, on which faults stand out from rounding.
  std::optional<StoredCase> gate;
  int threads = 1;
  KnobSettings knobs;
  /// For each run of the variant.
  double timeout_seconds = 0;
  /// Where to save the outputs, if anywhere.
  std::string save_folder;
  /// Not 0 for a variant on ranks. They make their inputs from the seed, and have no store.
  int ranks = 0;
  std::uint64_t seed = 0;
  double amount = 0;
};

/// Tasks of one variant, done in order until one is wrong or fails.
struct Job {
  std::string problem_module, backend_module;
  bool classic = false;
  Method method;
  /// All have the same ranks, and on ranks the same threads.
  std::vector<Task> tasks;
  std::string launcher = {};
  /// Among the back end's own.
  int device = 0;
};

/// The note of a reply whose ceilings may be too low.
inline constexpr const char* unsteady_note = "unsteady";

struct Reply {
  Outcome outcome;
  /// Of a probe: all that the back end has.
  std::vector<Device> devices;
  std::optional<Ceilings> ceilings = {};
  std::optional<Stretch> stretch = {};
  double tested_bytes = 0;
};

inline bool ends_job(const Outcome& outcome) {
  return outcome.status == Status::wrong || outcome.status == Status::failed;
}

// Each is one line of text.
std::string encode(const Job& job);
std::string encode(const Reply& reply);
Job decode_job(const std::string& line);
Reply decode_reply(const std::string& line);

}  // namespace polybench
