// What CUPTI and ncu saw of a variant in CUDA.
#pragma once

#include "harness/explain/examination.hpp"

namespace polybench {

/// One of the longest kernels. The counters are those of its first launch.
struct KernelProfile {
  using Test = std::function<bool(const ProfiledInstruction&)>;

  Timeline::Work work;
  /// Of the run's time.
  double share = 0;
  /// Both are empty where the counters cannot be read.
  Metrics metrics = {};
  std::vector<ProfiledInstruction> instructions = {};

  /// The columns of ncu's source page that several findings use.
  static constexpr const char *executed = "Instructions Executed", *samples = "# Samples";

  /// 0 for one that is missing.
  double metric(const std::string& name) const;
  /// A unit's throughput, as a share of its peak.
  double load_of(const std::string& unit) const;
  double highest_load() const;
  /// Over the instructions that pass the test, or over all.
  double sum(const std::string& column, const Test& test = {}) const;
  /// The line with the largest such sum.
  Place hottest(const std::string& column, const Test& test = {}) const;
};

struct GpuProfile {
  struct Calls {
    double count = 0, seconds = 0;
  };

  /// The run's time as it was measured, and as it was under CUPTI.
  double seconds = 0, traced_seconds = 0, busy_seconds = 0;
  Timeline timeline;
  /// Of CUDA's runtime, by name.
  std::map<std::string, Calls> calls;
  std::vector<TimeBudget::Phase> phases;
  std::vector<KernelProfile> kernels;
  /// Empty if they were read.
  std::string why_no_counters;

  /// Throws `Unavailable` if not even the launches can be listed.
  /// Without a measured time, the GPU's idle time is left out.
  static GpuProfile of(Examination& examination, std::optional<double> measured_seconds);

  /// Those whose names have one of these parts.
  Calls calls_like(std::initializer_list<std::string_view> parts) const;
  /// Of the run's time, the hottest first.
  std::vector<TimeBudget::Line> lines() const;
};

/// "row_dots" for that template, whatever its namespace and its arguments.
std::string plain_kernel_name(const std::string& mangled);

}  // namespace polybench
