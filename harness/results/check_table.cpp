#include <fmt/format.h>

#include <algorithm>

#include "harness/results/columns.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/table_parts.hpp"
#include "harness/support/text.hpp"

namespace polybench {

std::string to_check_table(const Report& report) {
  struct Summary {
    const Result* worst = nullptr;
    int passed = 0, skipped = 0;
    bool has_declined = false;
    double share_of_tolerance = 0;
  };
  InOrder<Summary> summaries;
  std::map<Status, int> counts;
  for (const Result& result : report.results) {
    const Status status = result.outcome.status;
    counts[status]++;
    // A variant that cannot run at all has no row.
    if (status == Status::skipped && result.provenance.empty()) continue;
    Summary& summary = summaries[join({result.kernel, name_of(result.type), result.variant})];
    if (!summary.worst || result.outcome.is_fault() ||
        (status == Status::ok && summary.worst->outcome.status == Status::skipped))
      summary.worst = &result;
    summary.skipped += status == Status::skipped ? 1 : 0;
    summary.has_declined = summary.has_declined || result.outcome.notes.contains(declined_note);
    if (result.outcome.status != Status::ok) continue;
    summary.passed++;
    if (result.tolerance > 0)
      summary.share_of_tolerance =
          std::max(summary.share_of_tolerance, result.outcome.error.value_or(0) / result.tolerance);
  }

  Columns table(4);
  table.add_row(
      {"kernel", "type", "variant", "status", "cases right", "not tried", "error / tolerance"});
  bool has_incomplete = false;
  for (const auto& [key, summary] : summaries.entries()) {
    const Result& worst = *summary.worst;
    const bool is_incomplete = summary.has_declined && !worst.outcome.is_fault();
    has_incomplete = has_incomplete || is_incomplete;
    table.add_row({worst.kernel, name_of(worst.type), worst.variant,
                   is_incomplete ? "incomplete" : name_of(worst.outcome.status),
                   std::to_string(summary.passed), std::to_string(summary.skipped),
                   fmt::format("{:.2f}", summary.share_of_tolerance)});
  }
  if (has_incomplete)
    table.add_line("\nAn incomplete variant has skipped cases itself, so it does not pass.");
  return machine_text(report.machine) + "\n" + table.text() + unguarded_text(report.results) +
         notes_text(report.results, on_host_note, "Tried on the host, not on a GPU") +
         skipped_text(report.results) + faults_text(report.results) +
         fmt::format("\n{} right, {} wrong, {} failed, {} skipped\n", counts[Status::ok],
                     counts[Status::wrong], counts[Status::failed], counts[Status::skipped]);
}

}  // namespace polybench
