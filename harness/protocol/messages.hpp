// What the judge tells an executor, and what it answers. Each message is one line: a word, a space,
// and the encoded value. The judge's word names a step. The answer's is "ok", or else "skipped",
// "declined" or "failed" with the reason. A dying executor may answer "crashed", with its stack.
//
//   step         the judge sends   the answer holds
//   open         Opening           the back end's devices
//   load         Loading
//   prepare      Preparation
//   run          RunOrder          RunReport; if the order `waits`, first nothing, until "go KEY"
//   fetch        array numbers     (their contents are then in the shared arrays)
//   inspect                        Inspection
//   counters                       how many runs the counters need
//   transfers                      TransferTimes
//   ceilings                       MeasuredCeilings
//   test_memory  a share           TestedMemory
//
// The executor ends when its input does.
#pragma once

#include <filesystem>

#include "harness/classic/original.hpp"
#include "harness/protocol/method.hpp"
#include "harness/protocol/observers.hpp"
#include "harness/results/result.hpp"
#include "harness/sandbox/sandbox.hpp"

namespace polybench {

struct Opening {
  std::filesystem::path backend_module;
  /// Among the back end's own.
  int device = 0;
  int threads = 1, ranks = 0;
  /// The descriptor of the shared arrays' file.
  int shared_file = -1;
  /// False for an executor inside the judge's own process, which cannot be paused.
  bool is_own_process = true;
  std::optional<Sandbox> sandbox = {};
  /// The back end that holds the arrays, if the variant copies them to the device itself.
  std::optional<std::filesystem::path> host_module = {};
  /// These are not sent.
  Observers observers = {};
  /// For a script: the command that serves a socket, in place of this program.
  std::vector<std::string> interpreter = {};

  auto fields() {
    return std::tie(backend_module, device, threads, ranks, shared_file, is_own_process, sandbox,
                    host_module);
  }
};

struct Loading {
  std::filesystem::path module;
  bool classic = false, reports_crashes = false, offloads_to_gpu = false;

  auto fields() { return std::tie(module, classic, reports_crashes, offloads_to_gpu); }
};

struct Preparation {
  std::filesystem::path problem_module;
  ElementType type = ElementType::float64;
  Sizes sizes;
  ScalarSeed scalars;
  KnobSettings knobs;
  Method method;
  /// For one run; 0 for none.
  double timeout_seconds = 0;
  /// Only for ranks, which draw their own inputs.
  std::uint64_t seed = 0;
  /// In place of the problem's module.
  std::optional<Original> original = {};

  auto fields() {
    return std::tie(problem_module, type, sizes, scalars, knobs, method, timeout_seconds, seed,
                    original);
  }
};

enum class Clock { host, device, counters };

struct RunOrder {
  Clock clock = Clock::host;
  /// The executor stops short of the run until the judge says "go". Its inputs are missing or
  /// masked until then.
  bool waits = false;
  /// The number under which a device keeps these inputs, or -1. If it has them, it needs no upload.
  int kept_set = -1;
  /// For an energy meter: the run is repeated for so long. The report then has the share of that
  /// time which the runs took, in place of their seconds.
  int repeat_milliseconds = 0;
};

struct RunReport {
  double seconds = 0;
  /// How far the host's clock can exceed the device's when no work escapes that.
  double blind_seconds = 0;
  /// By array, unless the variant works in the shared arrays.
  std::vector<std::uint64_t> checksums = {};
};

/// The state of a prepared case after its runs so far.
struct Inspection {
  /// A write into a guard zone. Ranks add their verdict on the last run.
  std::string fault;
  double error = 0;
  std::map<std::string, std::string> notes;
  KnobSettings knobs;
  std::map<std::string, std::vector<int>> knob_candidates;
  std::string timer, scheduling;
  std::optional<double> cycles_per_second, bytes_sent, rank_memory_bytes;
  std::vector<Counter> counters;

  auto fields() {
    return std::tie(fault, error, notes, knobs, knob_candidates, timer, scheduling,
                    cycles_per_second, bytes_sent, rank_memory_bytes, counters);
  }
};

struct TransferTimes {
  std::vector<double> in, out;

  auto fields() { return std::tie(in, out); }
};

struct MeasuredCeilings {
  Ceilings ceilings;
  /// False if typical samples fell far short of the best, as they do on a busy machine.
  bool steady = true;

  auto fields() { return std::tie(ceilings, steady); }
};

struct TestedMemory {
  double bytes = 0;
  std::string fault;

  auto fields() { return std::tie(bytes, fault); }
};

/// As JSON. `decode` throws if the text is of another form.
template <class Message> std::string encode(Message message);
template <class Message> Message decode(const std::string& text);

// These two pass between runs, so they are plain numbers, which are quicker to read.
template <> std::string encode(RunOrder message);
template <> std::string encode(RunReport message);
template <> RunOrder decode(const std::string& text);
template <> RunReport decode(const std::string& text);

}  // namespace polybench
