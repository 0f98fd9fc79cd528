#include "harness/results/table_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/results/columns.hpp"
#include "harness/results/derived.hpp"
#include "harness/results/speedup.hpp"
#include "harness/support/text.hpp"

namespace polybench {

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

std::string team_text(const Result& result) {
  return (result.ranks > 1 ? fmt::format("{} ranks × ", result.ranks) : "") +
         threads_text(result.threads);
}

std::string disturbances_text(const Outcome& outcome) {
  std::vector<std::string> seen;
  for (const char* note : {throttled_note, shared_note})
    if (outcome.notes.contains(note)) seen.emplace_back(note);
  return join(seen);
}

std::string case_text(const Result& result) {
  return fmt::format("{}, {}, {}{}", result.kernel, name_of(result.type),
                     result.dataset.empty() ? "" : result.dataset + ": ", sizes_text(result.sizes));
}

VariedKnobs varied_knobs(std::span<const Result> of_case) {
  std::map<VariedKnobs::key_type, int> first_values;
  VariedKnobs varied;
  for (const Result& result : of_case)
    for (const auto& [knob, value] : result.outcome.knobs)
      if (first_values.try_emplace({result.variant, knob}, value).first->second != value)
        varied.emplace(result.variant, knob);
  return varied;
}

std::string label_of(const Result& result, const VariedKnobs& varied) {
  std::vector<std::string> details;
  if (result.threads > 0) details.push_back(team_text(result));
  for (const auto& knob : result.outcome.knobs)
    if (varied.contains({result.variant, knob.first})) details.push_back(knobs_text({knob}));
  return details.empty() ? result.variant : fmt::format("{} ({})", result.variant, join(details));
}

std::string counters_text(const std::vector<Result>& results) {
  Columns table(2);
  InOrder<std::set<std::string>> events_by_reason;
  for (const std::span<const Result> of_case : split_by_case(results)) {
    const auto has_none = [](const Result& result) { return result.outcome.counters.empty(); };
    if (std::ranges::all_of(of_case, has_none)) continue;
    table.add_line("\nCounters of " + case_text(of_case[0]));
    table.add_row({"variant", "event", "total", "by thread"});
    const VariedKnobs varied = varied_knobs(of_case);
    for (const Result& result : of_case) {
      std::string label = label_of(result, varied);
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

std::string machine_text(const Machine& machine) {
  std::string text = fmt::format("CPU: {}, {}\n", machine.cpu, threads_text(machine.cpus));
  for (const auto& [backend, device] : machine.devices)
    text += fmt::format("{}: {}\n", device.is_cpu() ? "Device" : "GPU", device.name);
  return text;
}

std::string faults_text(const std::vector<Result>& results) {
  std::string text, secret;
  for (const Result& result : results)
    if (result.outcome.reason.starts_with("right in its first run")) secret = result.outcome.secret;
  for (const Result& result : results)
    if (result.outcome.is_fault())
      text += fmt::format("  {} {} on {}\n    {}\n", label_of(result, {}),
                          result.outcome.status == Status::wrong ? "is wrong" : "failed",
                          case_text(result), result.outcome.reason);
  if (!secret.empty())
    text += "  To get the same later inputs again, add --secret " + secret + "\n";
  return text.empty() ? "" : "\nWrong or failed\n" + printable(text);
}

std::string notes_text(const std::vector<Result>& results, const char* note, const char* title) {
  const bool is_of_one_case = note == std::string_view(compilation_note);
  InOrder<std::set<std::string>> variants_by_note;
  for (const Result& result : results)
    if (const auto& notes = result.outcome.notes; notes.contains(note))
      variants_by_note[notes.at(note)].insert(
          is_of_one_case ? result.variant + " of " + result.kernel : result.variant);
  std::string text;
  for (const auto& [remark, variants] : variants_by_note.entries())
    text += fmt::format("  {}: {}\n", join({variants.begin(), variants.end()}), remark);
  return text.empty() ? "" : fmt::format("\n{}\n{}", title, printable(text));
}

std::string unguarded_text(const std::vector<Result>& results) {
  return notes_text(results, unguarded_note, "Unguarded");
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

}  // namespace polybench
