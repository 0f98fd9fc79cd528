#include "harness/run/ranking.hpp"

#include <fmt/format.h>

#include "harness/results/columns.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/speedup.hpp"
#include "harness/results/table_parts.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

struct Ranked {
  const Result* result;
  Timing seconds;
};

std::vector<Ranked> fastest_first(std::span<const Result> of_case) {
  std::multimap<double, Ranked> by_time;
  for (const Result& result : of_case)
    if (const auto& seconds = result.outcome.seconds)
      by_time.emplace(seconds->median, Ranked{&result, *seconds});
  std::vector<Ranked> ranked;
  ranked.reserve(by_time.size());
  for (const auto& entry : by_time)
    ranked.push_back(entry.second);
  return ranked;
}

std::string ranked_name(const Result& result) {
  std::vector<std::string> details;
  if (result.threads > 0) details.push_back(team_text(result));
  if (const auto& knobs = result.outcome.knobs; !knobs.empty())
    details.push_back(knobs_text(knobs));
  return details.empty() ? result.variant : fmt::format("{} ({})", result.variant, join(details));
}

}  // namespace

std::string ranking_text(const Report& report) {
  Columns table(2);
  bool has_close_call = false;
  for (const auto of_case : split_by_case(report.results)) {
    const std::vector<Ranked> ranked = fastest_first(of_case);
    if (ranked.size() < 2) continue;
    table.add_line(fmt::format("\nRanking on {}, {}, {}", of_case[0].kernel,
                               name_of(of_case[0].type), sizes_text(of_case[0].sizes)));
    table.add_row({"rank", "variant", "time", "of the best"});
    for (std::size_t place = 0; place < ranked.size(); place++) {
      const Timing& seconds = ranked[place].seconds;
      const bool is_close =
          place > 0 && seconds.low && ranked[place - 1].seconds.high >= seconds.low;
      has_close_call = has_close_call || is_close;
      table.add_row({fmt::format("{}{}", place + 1, is_close ? "~" : ""),
                     ranked_name(*ranked[place].result), seconds_text(seconds.median),
                     fmt::format("{:.2f}×", seconds.median / ranked[0].seconds.median)});
    }
  }
  if (has_close_call) table.add_line("  ~ its interval overlaps that of the one above");
  return table.text();
}

std::string to_ranked_csv(const Report& report) {
  std::vector<std::string> cells(report.results.size() + 1);
  cells.front() = "rank";
  for (const auto of_case : split_by_case(report.results)) {
    int rank = 0;
    for (const Ranked& ranked : fastest_first(of_case))
      cells[1 + (ranked.result - report.results.data())] = std::to_string(++rank);
  }

  std::string text;
  bool is_quoted = false;
  std::size_t row = 0;
  for (const char c : to_csv(report)) {
    if (c == '"') is_quoted = !is_quoted;
    if (c == '\n' && !is_quoted) text += "," + cells.at(row++);
    text += c;
  }
  return text;
}

}  // namespace polybench
