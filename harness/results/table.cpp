#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "harness/results/columns.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/limit.hpp"
#include "harness/results/speedup.hpp"
#include "harness/results/table_parts.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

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

std::string bytes_cell(const std::optional<double>& bytes) {
  return bytes ? bytes_text(*bytes) : "";
}

Cells cells_of(const Result& result, const std::string& label, std::span<const Result> of_baseline,
               const Report& report) {
  const Outcome& outcome = result.outcome;
  const Timing seconds = outcome.seconds.value_or(Timing());
  const auto if_timed = [&](const std::string& cell) { return outcome.seconds ? cell : ""; };
  const double work = is_memory_bound(result) ? result.compulsory_bytes : result.operations;
  const std::optional<double> spread = seconds.spread(), cycles = outcome.cycles();
  const std::optional<double> with_copies = outcome.end_to_end_seconds();
  const std::optional<Timing>& on_device = outcome.device_seconds;
  const std::optional<Limit> limit = limit_of(result, report.machine_of(result));
  std::string device_speedup;
  if (const Result* base = baseline_of(result, of_baseline, report.baseline))
    if (const auto& base_time = base->outcome.device_seconds; base_time && on_device)
      device_speedup = figure(base_time->median / on_device->median) + "×";
  return {{"variant", label},
          {"status", name_of(outcome.status)},
          {"time", if_timed(seconds_text(seconds.median))},
          {"cycles", cycles ? fmt::format("{:.0f}", *cycles) : ""},
          {"spread", if_timed(spread ? fmt::format("±{:.1f}%", 100 * *spread) : "-")},
          {rate_unit(result), if_timed(figure(work / seconds.median / 1e9))},
          {"vs " + report.baseline, if_timed(result.speedup ? figure(*result.speedup) + "×" : "-")},
          {"of limit", limit ? figure(100 * limit->share) + (limit->is_beaten() ? "%!" : "%") : ""},
          {"bound", limit ? limit->shown_bound() : ""},
          {"GPU kernel", on_device ? seconds_text(on_device->median) : ""},
          {"with copies", with_copies ? seconds_text(*with_copies) : ""},
          {"kernel vs " + report.baseline, device_speedup},
          {"tuned", knobs_text(result.tuned)},
          {"card was", disturbances_text(outcome)},
          {"library was", outcome.notes.contains(handicap_note) ? "held back" : ""},
          {"sent", result.ranks > 1 ? bytes_cell(outcome.bytes_sent) : ""},
          {"memory a rank", result.ranks > 1 ? bytes_cell(outcome.rank_memory_bytes) : ""}};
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

/// Only where there are several machines.
std::string place_text(const Result& result, const Report& report) {
  const Machine& machine = report.machine_of(result);
  return !machine.node.empty() ? ", on " + machine.node
         : result.machine      ? ", on " + machine.cpu
                               : "";
}

/// Each kind of machine once.
std::string machines_text(const Report& report) {
  std::set<const Machine*> seen = {nullptr};
  std::string text = machine_text(report.machine);
  for (const Result& result : report.results)
    if (seen.insert(result.machine.get()).second)
      if (const std::string other = machine_text(*result.machine);
          text.find(other) == std::string::npos)
        text += other;
  return printable(text);
}

std::string missing_ceilings_text(const Report& report) {
  const bool are_missing = std::ranges::any_of(report.results, [&](const Result& result) {
    return result.outcome.seconds && !ceilings_of(report.machine_of(result), result.backend);
  });
  return are_missing
             ? "Ceilings: not measured; polybench devices --measure adds the share of the limit\n"
             : "";
}

std::string beaten_limits_text(const Report& report) {
  const bool has_any = std::ranges::any_of(report.results, [&](const Result& result) {
    const std::optional<Limit> limit = limit_of(result, report.machine_of(result));
    return limit && limit->is_beaten();
  });
  return has_any ? "\n! This time beats the limit. Either the variant does less than the counted "
                   "work, or the ceilings are too low: run polybench devices --measure again.\n"
                 : "";
}

}  // namespace

std::string to_table(const Report& report) {
  Columns table(2);
  for (const std::span<const Result> of_case : split_by_case(report.results)) {
    const auto has_status = [](const Result& r) { return r.outcome.status != Status::skipped; };
    if (std::ranges::none_of(of_case, has_status)) continue;
    std::vector<Cells> rows;
    rows.reserve(of_case.size());
    const VariedKnobs varied = varied_knobs(of_case);
    const std::vector<Result> of_baseline = timed_results_of(report.baseline, of_case);
    for (const Result& result : of_case)
      rows.push_back(cells_of(result, label_of(result, varied), of_baseline, report));
    table.add_line("\n" + case_text(of_case[0]) + place_text(of_case[0], report));
    add_filled_columns(table, rows);
  }
  return machines_text(report) + missing_ceilings_text(report) + conditions_text(report.results) +
         table.text() + counters_text(report.results) + means_text(report) +
         beaten_limits_text(report) +
         notes_text(report.results, handicap_note, "Held back, and so not a fair comparison") +
         notes_text(report.results, compilation_note, "Compiled at run time") +
         notes_text(report.results, corrected_note, "Corrected by the judge") +
         notes_text(report.results, disturbed_note, "Measured on a busy machine") +
         unguarded_text(report.results) + skipped_text(report.results) +
         faults_text(report.results);
}

}  // namespace polybench
