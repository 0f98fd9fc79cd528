#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "harness/results/columns.hpp"
#include "harness/results/derived.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/speedup.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// Values by key, with the keys in the order of their first use.
template <class Value> class InOrder {
 public:
  Value& operator[](const std::string& key) {
    const auto [place, is_new] = positions_.try_emplace(key, entries_.size());
    if (is_new) entries_.emplace_back(key, Value());
    return entries_[place->second].second;
  }
  const auto& entries() const { return entries_; }

 private:
  std::map<std::string, std::size_t> positions_;
  std::vector<std::pair<std::string, Value>> entries_;
};

std::string figure(double value) {
  return fmt::format("{:.{}f}", value,
                     value < 0.0995  ? 4
                     : value < 9.995 ? 2
                     : value < 99.95 ? 1
                                     : 0);
}

std::string threads_text(int threads) {
  return fmt::format("{} thread{}", threads, threads == 1 ? "" : "s");
}

std::string case_text(const Result& result) {
  return fmt::format("{}, {}, {}{}", result.kernel, name_of(result.type),
                     result.dataset.empty() ? "" : result.dataset + ": ", sizes_text(result.sizes));
}

/// The variant with its threads, and with those knobs that differ between its results on this case.
std::string label_of(const Result& result, std::span<const Result> of_case) {
  std::vector<std::string> details;
  if (result.threads > 0) details.push_back(threads_text(result.threads));
  for (const auto& knob : result.outcome.knobs)
    if (std::ranges::any_of(of_case, [&](const Result& other) {
          const auto same_knob = other.outcome.knobs.find(knob.first);
          return other.variant == result.variant && same_knob != other.outcome.knobs.end() &&
                 same_knob->second != knob.second;
        }))
      details.push_back(sizes_text({knob}));
  return details.empty() ? result.variant : fmt::format("{} ({})", result.variant, join(details));
}

// Under one operation a byte, memory is the limit on any machine.
bool is_memory_bound(const Result& result) {
  return result.operations <
         (result.type == ElementType::float64 ? 1 : 2) * result.compulsory_bytes;
}

std::string rate_unit(const Result& result) {
  return is_memory_bound(result) ? "GB/s" : result.type == ElementType::int32 ? "Gop/s" : "GFLOP/s";
}

/// Titles with their cells. A column is shown only where some result of the case fills it.
using Cells = std::vector<std::pair<std::string, std::string>>;

Cells cells_of(const Result& result, std::span<const Result> of_case, const Report& report) {
  const Outcome& outcome = result.outcome;
  const Timing seconds = outcome.seconds.value_or(Timing());
  const auto if_timed = [&](const std::string& cell) { return outcome.seconds ? cell : ""; };
  const double work = is_memory_bound(result) ? result.compulsory_bytes : result.operations;
  const std::optional<double> spread = seconds.spread(), cycles = outcome.cycles();
  const std::optional<double> with_copies = outcome.end_to_end_seconds();
  const std::optional<Timing>& on_device = outcome.device_seconds;
  std::string device_speedup;
  if (const Result* base = baseline_of(result, of_case, report.baseline))
    if (const auto& base_time = base->outcome.device_seconds; base_time && on_device)
      device_speedup = figure(base_time->median / on_device->median) + "×";
  return {{"variant", label_of(result, of_case)},
          {"status", name_of(outcome.status)},
          {"time", if_timed(seconds_text(seconds.median))},
          {"cycles", cycles ? fmt::format("{:.0f}", *cycles) : ""},
          {"spread", if_timed(spread ? fmt::format("±{:.1f}%", 100 * *spread) : "-")},
          {rate_unit(result), if_timed(figure(work / seconds.median / 1e9))},
          {"vs " + report.baseline, if_timed(result.speedup ? figure(*result.speedup) + "×" : "-")},
          {"GPU kernel", on_device ? seconds_text(on_device->median) : ""},
          {"with copies", with_copies ? seconds_text(*with_copies) : ""},
          {"kernel vs " + report.baseline, device_speedup}};
}

void add_filled_columns(Columns& table, const std::vector<Cells>& rows) {
  std::vector<std::vector<std::string>> lines(rows.size() + 1);
  for (std::size_t column = 0; column < rows.front().size(); column++) {
    if (std::ranges::all_of(rows, [&](const Cells& row) { return row[column].second.empty(); }))
      continue;
    lines[0].push_back(rows.front()[column].first);
    for (std::size_t row = 0; row < rows.size(); row++)
      lines[row + 1].push_back(rows[row][column].second);
  }
  for (auto& line : lines)
    table.add_row(std::move(line));
}

std::string counters_text(const std::vector<Result>& results) {
  Columns table(2);
  InOrder<std::set<std::string>> events_by_reason;
  for (const std::span<const Result> of_case : split_by_case(results)) {
    const auto has_none = [](const Result& result) { return result.outcome.counters.empty(); };
    if (std::ranges::all_of(of_case, has_none)) continue;
    table.add_line("\nCounters of " + case_text(of_case[0]));
    table.add_row({"variant", "event", "total", "by thread"});
    for (const Result& result : of_case) {
      std::string label = label_of(result, of_case);
      for (const Counter& counter : result.outcome.counters) {
        std::vector<std::string> row = {
            std::exchange(label, ""), counter.event,
            counter.reason.empty() ? std::to_string(counter.total()) : "n/a"};
        for (const long long count : counter.threads)
          row.push_back(std::to_string(count));
        table.add_row(std::move(row));
        if (!counter.reason.empty()) events_by_reason[counter.reason].insert(counter.event);
      }
      for (const auto& [name, value] : derived_figures(result.outcome.counters))
        table.add_row({"", name, figure(value)});
    }
  }
  if (!events_by_reason.entries().empty()) table.add_line("\nNot counted");
  for (const auto& [reason, events] : events_by_reason.entries())
    table.add_line(fmt::format("  {}: {}", join({events.begin(), events.end()}), reason));
  return table.text();
}

/// Those conditions that were in force and are not the usual ones.
std::string conditions_text(const std::vector<Result>& results) {
  std::set<std::string> timers, policies, memories;
  for (const Result& result : results) {
    if (!result.outcome.seconds) continue;
    timers.insert(result.outcome.timer);
    policies.insert(result.outcome.scheduling);
    if (!result.outcome.memory.empty()) memories.insert(result.outcome.memory);
  }
  const auto line = [](const char* title, const std::set<std::string>& seen, const char* usual) {
    if (seen.size() == seen.count(usual)) return std::string();
    return fmt::format("{}: {}\n", title, join({seen.begin(), seen.end()}, " or "));
  };
  return printable(line("Timer", timers, "wall") + line("Scheduling", policies, "normal") +
                   line("Memory", memories, "pageable"));
}

std::string machine_text(const Machine& machine) {
  std::string text = fmt::format("CPU: {}, {}\n", machine.cpu, threads_text(machine.cpus));
  for (const auto& [backend, device] : machine.devices)
    text += fmt::format("GPU: {}\n", device.name);
  return text;
}

std::string faults_text(const std::vector<Result>& results) {
  std::string text;
  for (const Result& result : results)
    if (result.outcome.status == Status::wrong || result.outcome.status == Status::failed)
      text += fmt::format("  {} {} on {}\n    {}\n", label_of(result, {}),
                          result.outcome.status == Status::wrong ? "is wrong" : "failed",
                          case_text(result), result.outcome.reason);
  return text.empty() ? "" : "\nWrong or failed\n" + printable(text);
}

std::string skipped_text(const std::vector<Result>& results) {
  struct Who {
    std::set<std::string> variants, kernels;
  };
  InOrder<Who> by_reason;
  for (const Result& result : results)
    if (result.outcome.status == Status::skipped) {
      by_reason[result.outcome.reason].variants.insert(result.variant);
      by_reason[result.outcome.reason].kernels.insert(result.kernel);
    }
  std::string text;
  for (const auto& [reason, who] : by_reason.entries())
    text += fmt::format("  {} of {}: {}\n", join({who.variants.begin(), who.variants.end()}),
                        who.kernels.size() > 4 ? fmt::format("{} kernels", who.kernels.size())
                                               : join({who.kernels.begin(), who.kernels.end()}),
                        reason);
  return text.empty() ? "" : "\nSkipped\n" + printable(text);
}

std::string means_text(const InOrder<std::vector<double>>& speedups, const std::string& baseline) {
  if (speedups.entries().empty()) return "";
  Columns means(1);
  means.add_line("\nGeometric mean of the speed-ups over " + baseline);
  for (const auto& [label, values] : speedups.entries())
    means.add_row({label, figure(geometric_mean(values)) + "×",
                   fmt::format("{} case{}", values.size(), values.size() == 1 ? " " : "s")});
  return means.text();
}

}  // namespace

std::string to_table(const Report& report) {
  Columns table(2);
  InOrder<std::vector<double>> speedups;
  for (const std::span<const Result> of_case : split_by_case(report.results)) {
    const auto has_status = [](const Result& r) { return r.outcome.status != Status::skipped; };
    if (std::ranges::none_of(of_case, has_status)) continue;
    std::vector<Cells> rows;
    for (const Result& result : of_case) {
      rows.push_back(cells_of(result, of_case, report));
      if (result.speedup) speedups[label_of(result, of_case)].push_back(*result.speedup);
    }
    table.add_line("\n" + case_text(of_case[0]));
    add_filled_columns(table, rows);
  }
  return machine_text(report.machine) + conditions_text(report.results) + table.text() +
         counters_text(report.results) + means_text(speedups, report.baseline) +
         skipped_text(report.results) + faults_text(report.results);
}

std::string to_check_table(const Report& report) {
  struct Summary {
    const Result* worst = nullptr;
    int passed = 0;
    double share_of_tolerance = 0;
  };
  InOrder<Summary> summaries;
  std::map<Status, int> counts;
  for (const Result& result : report.results) {
    counts[result.outcome.status]++;
    if (result.outcome.status == Status::skipped) continue;
    Summary& summary = summaries[join({result.kernel, name_of(result.type), result.variant})];
    if (!summary.worst || result.outcome.status != Status::ok) summary.worst = &result;
    if (result.outcome.status != Status::ok) continue;
    summary.passed++;
    if (result.tolerance > 0)
      summary.share_of_tolerance =
          std::max(summary.share_of_tolerance, result.outcome.error.value_or(0) / result.tolerance);
  }

  Columns table(4);
  table.add_row({"kernel", "type", "variant", "status", "cases right", "error / tolerance"});
  for (const auto& [key, summary] : summaries.entries())
    table.add_row({summary.worst->kernel, name_of(summary.worst->type), summary.worst->variant,
                   name_of(summary.worst->outcome.status), std::to_string(summary.passed),
                   fmt::format("{:.2f}", summary.share_of_tolerance)});
  return machine_text(report.machine) + "\n" + table.text() + skipped_text(report.results) +
         faults_text(report.results) +
         fmt::format("\n{} right, {} wrong, {} failed, {} skipped\n", counts[Status::ok],
                     counts[Status::wrong], counts[Status::failed], counts[Status::skipped]);
}

}  // namespace polybench
