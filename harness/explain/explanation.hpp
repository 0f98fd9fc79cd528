#pragma once

#include <vector>

#include "harness/results/result.hpp"

namespace polybench {

/// One thing that is wrong with a variant or holds it back.
struct Finding {
  /// As docs/explain.md lists them, such as "data-race".
  std::string kind;
  std::string title, evidence, advice;
  Place place = {};
  bool is_fault = false;
  /// Of one that is no fault: about what share of the time it costs. They are ordered by it.
  double cost = 0;
};

/// What a GPU does in one run.
struct Timeline {
  /// All launches of one kernel, or all copies in one direction.
  struct Work {
    /// "kernel", "copy", "pageable-copy" or "fill"
    std::string kind;
    std::string name, mangled_name;
    double count = 0, seconds = 0, bytes = 0, blocks = 0;
    int threads = 0, registers = 0, shared_bytes = 0;
    /// The share of a multiprocessor's warps that were in use, where ncu has told.
    std::optional<double> occupancy;

    bool is_kernel() const { return kind == "kernel"; }
  };
  struct Event {
    std::size_t work = 0, stream = 0;
    double start = 0, seconds = 0;
  };

  /// The longest first.
  std::vector<Work> works;
  /// Only the first, if there are thousands.
  std::vector<Event> events;
};

struct Energy {
  double joules, watts;
};

/// Where a right variant's time goes.
struct TimeBudget {
  struct Line {
    Place place;
    double share;
  };
  struct Phase {
    std::string name;
    double seconds, share;
  };

  /// The times of built-in variants on the same case, by name.
  std::map<std::string, double> peer_seconds;
  /// By thread: the share of the run in which it did not wait for the others.
  std::vector<double> busy_shares;
  std::vector<Line> hot_lines;
  std::vector<Phase> phases;
  Timeline timeline;
  std::optional<Energy> energy;

  /// Of lines that come hottest first.
  void keep_hottest(const std::vector<Line>& lines);
};

std::vector<TimeBudget::Line> hottest_first(const std::map<Place, double>& shares);

struct Explanation {
  /// Of the case on which it is wrong, or else of the one that was asked for.
  Result result;
  std::string source;
  /// The most important first.
  std::vector<Finding> findings = {};
  TimeBudget budget = {};
  /// Whole sentences, on what was examined without a finding and on what could not be.
  std::vector<std::string> passed = {}, not_tried = {};

  bool has_fault() const { return !findings.empty() && findings.front().is_fault; }
};

std::string to_text(const std::vector<Explanation>& explanations);
std::string to_json(const std::vector<Explanation>& explanations, const Machine& machine);

}  // namespace polybench
