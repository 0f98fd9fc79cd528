#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/api/backend.hpp"
#include "harness/api/problem.hpp"
#include "harness/check/clue.hpp"
#include "harness/results/shard.hpp"
#include "harness/results/statistics.hpp"
#include "harness/support/place.hpp"

namespace polybench {

enum class Status { ok, wrong, failed, skipped };

constexpr const char* name_of(Status status) {
  constexpr const char* names[] = {"ok", "wrong", "failed", "skipped"};
  return names[static_cast<int>(status)];
}

/// One PAPI event in one run.
struct Counter {
  std::string event;
  std::vector<long long> threads;
  /// Why there are no counts; empty if there are.
  std::string reason;

  long long total() const {
    long long sum = 0;
    for (const long long count : threads)
      sum += count;
    return sum;
  }
};

/// The note that says why FIFO scheduling was asked for but not in force.
inline constexpr const char* fifo_refusal_note = "fifo_refused";

/// The notes of a card that was not wholly at the variant's service.
inline constexpr const char *throttled_note = "throttled", *shared_note = "shared";

/// The notes that count the samples for which the variant had to wait for a CPU: those that were
/// left out, and those that had to be kept.
inline constexpr const char *left_out_note = "left_out", *disturbed_note = "disturbed";

/// The note that says why a yardstick was slower than its library can be, and what to do.
inline constexpr const char* handicap_note = "handicap";

/// The notes that say which guarantees a result lacks, why the judge has raised its time, and that
/// a user's variant has skipped the case itself.
inline constexpr const char *unguarded_note = "unguarded", *corrected_note = "corrected",
                            *declined_note = "declined";

/// The note that says how long a script has spent on compiling itself.
inline constexpr const char* compilation_note = "compilation";

/// The note that lists the shared libraries which a user's variant has brought into its executor.
inline constexpr const char* libraries_note = "libraries";

/// The model of a variant's offload directives, and why it was checked on the host.
inline constexpr const char *offload_note = "offload", *on_host_note = "on_host";

/// What came of running a variant. Only a checked, right one has times.
struct Outcome {
  Status status = Status::failed;
  std::string reason;
  /// These are not stored, since the reason says them in words. `stack` has the frames of a crash
  /// as addresses in the variant's module, and `place` the first of them that is the user's.
  std::set<Clue> clues;
  std::vector<std::uint64_t> stack;
  Place place;
  bool was_on_trial = false;
  /// What gave the first input set's expected outputs, and what the later sets came from.
  std::string reference, secret;
  std::optional<double> error;
  /// The one in force, which for an original is known only once that has run.
  std::optional<double> tolerance;
  /// The most that work outside the executor's clock can have gained.
  std::optional<double> slack_seconds;
  std::optional<Timing> seconds, device_seconds, copy_in_seconds, copy_out_seconds;
  /// What was in force for those times. `memory` is empty on the host.
  std::string timer, scheduling, memory;
  std::optional<double> cycles_per_second;
  /// On ranks: by all of them in one run, and the peak of the rank that had most.
  std::optional<double> bytes_sent, rank_memory_bytes;
  std::vector<Counter> counters;
  std::map<std::string, int> knobs;
  /// The default first. They are not stored.
  std::map<std::string, std::vector<int>> knob_candidates;
  std::map<std::string, std::string> notes;
  /// The start of what the variant printed.
  std::string printed;

  static Outcome of(Status status, std::string reason) {
    Outcome outcome;
    outcome.status = status;
    outcome.reason = std::move(reason);
    return outcome;
  }

  bool is_fault() const { return status == Status::wrong || status == Status::failed; }

  /// The median in ticks, if the cycle counter was the timer.
  std::optional<double> cycles() const {
    if (!seconds || !cycles_per_second) return std::nullopt;
    return std::round(seconds->median * *cycles_per_second);
  }

  std::optional<double> end_to_end_seconds() const {
    if (!seconds || !copy_in_seconds || !copy_out_seconds) return std::nullopt;
    return copy_in_seconds->median + seconds->median + copy_out_seconds->median;
  }
};

struct Machine;

/// One variant on one case.
struct Result {
  std::string kernel, variant, backend, device, compiled_with;
  /// Empty without --toolchain. The versions are those of the compiler and of any tool before it.
  std::string toolchain, compiler_version;
  /// Stands for the code, the inputs and the method: a result is stale once it would differ.
  std::string provenance;
  ElementType type = ElementType::float64;
  /// Empty where the sizes are not those of a dataset.
  std::string dataset;
  Sizes sizes;
  std::uint64_t seed = 0;
  /// 0 for a variant that has no threads to choose.
  int threads = 0;
  /// 0 for a variant without ranks. Otherwise `threads` are those of each rank.
  int ranks = 0;
  /// The knobs that came from the tuning store.
  std::map<std::string, int> tuned;
  bool cold_cache = true;
  double tolerance = 0, operations = 0, instructions = 0, compulsory_bytes = 0;
  Outcome outcome;
  /// The baseline's time over this one's: see `time_ratio`.
  std::optional<double> speedup;

  /// Null for the machine of its report. Results of one machine share the object.
  std::shared_ptr<const Machine> machine;

  int all_threads() const { return ranks > 0 ? ranks * threads : threads; }

  bool same_case(const Result& other) const {
    return kernel == other.kernel && type == other.type && sizes == other.sizes &&
           seed == other.seed && machine == other.machine;
  }
};

/// The best that a device was seen to do, with all of its threads.
struct Ceilings {
  /// Of reading from memory.
  double bytes_per_second = 0;
  /// By the name of each of the `case_types`. A device may lack doubles.
  std::map<std::string, double> operations_per_second;
  /// The time of an empty run.
  double latency_seconds = 0;
  /// The peak in double of the ordinary units, where that above is the tensor cores'.
  std::optional<double> double_without_tensor_cores;
};

struct Machine {
  std::string cpu, system, revision;
  /// Its name, kept only in a sweep over several.
  std::string node;
  int cpus = 0;
  double memory_bytes = 0;
  std::map<std::string, std::size_t> cache_bytes;
  /// By back end, those that are not the host.
  std::map<std::string, Device> devices;
  /// By language.
  std::map<std::string, std::string> compilers, flags;
  /// All that the user has measured, of other machines too: see `ceilings_of`.
  std::map<std::string, Ceilings> known_ceilings;
};

struct Report {
  Machine machine;
  std::string baseline;
  std::vector<Result> results;
  std::optional<Shard> shard = {};

  const Machine& machine_of(const Result& result) const {
    return result.machine ? *result.machine : machine;
  }
};

}  // namespace polybench
