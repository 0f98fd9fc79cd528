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
