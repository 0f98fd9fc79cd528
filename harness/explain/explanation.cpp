#include "harness/explain/explanation.hpp"

#include <fmt/format.h>

#include <ranges>

#include "harness/results/columns.hpp"
#include "harness/results/derived.hpp"
#include "harness/results/json_forms.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// A compiler's messages have lines of their own, which stay as they are.
std::string paragraph(const std::string& text, const std::string& indent) {
  constexpr std::size_t width = 100;
  if (text.find('\n') != std::string::npos)
    return indent + replaced(text, "\n", "\n" + indent) + "\n";
  std::string lines, line = indent;
  for (const std::string& word : split(text, ' ')) {
    if (line.size() + word.size() >= width && line != indent)
      lines += std::exchange(line, indent) + "\n";
    line += (line == indent ? "" : " ") + word;
  }
  return lines + line + "\n";
}

/// Only of the variant's own file: #line can make its module name any other.
std::string code_at(const Place& place, const Explanation& explanation) {
  constexpr std::size_t most_bytes = 160;
  if (place.file != explanation.source) return "";
  const std::vector<std::string> lines = split(read_text(place.file), '\n');
  return place.line > std::ssize(lines) ? "" : trimmed(lines[place.line - 1]).substr(0, most_bytes);
}

std::string heading_of(const Explanation& explanation) {
  const Result& result = explanation.result;
  std::string text = fmt::format("{} on {}, {}, {}", result.variant, result.kernel,
                                 sizes_text(result.sizes), name_of(result.type));
  if (result.threads > 0)
    text += fmt::format(", {} thread{}", result.threads, result.threads > 1 ? "s" : "");
  const Outcome& outcome = result.outcome;
  if (outcome.status == Status::skipped) return text + ": skipped, since " + outcome.reason + "\n";
  if (outcome.is_fault()) return text + ": " + name_of(outcome.status) + "\n";
  if (explanation.has_fault()) return text + ": right in these runs, but it has a fault\n";
  if (!outcome.seconds) return text + ": right\n";
  text += ": right, in " + seconds_text(outcome.seconds->median);
  for (const auto& [peer, seconds] : explanation.budget.peer_seconds)
    text += fmt::format("; {} takes {}", peer, seconds_text(seconds));
  return text + "\n";
}

std::string works_text(const Timeline& timeline) {
  constexpr std::size_t most_rows = 12;
  if (timeline.works.empty()) return "";
  Columns table(1);
  table.add_line("\nLaunches and copies in one run");
  table.add_row({"  what", "count", "time", "bytes", "blocks", "threads", "registers", "shared",
                 "occupancy"});
  for (const Timeline::Work& work : timeline.works | std::views::take(most_rows)) {
    std::vector<std::string> row = {"  " + work.name, fmt::format("{:.0f}", work.count),
                                    seconds_text(work.seconds),
                                    work.is_kernel() ? "" : bytes_text(work.bytes)};
    if (work.is_kernel())
      row.insert(row.end(), {fmt::format("{:.0f}", work.blocks), std::to_string(work.threads),
                             std::to_string(work.registers),
                             work.shared_bytes > 0 ? bytes_text(work.shared_bytes) : "",
                             work.occupancy ? fmt::format("{:.0f}%", 100 * *work.occupancy) : ""});
    table.add_row(row);
  }
  if (timeline.works.size() > most_rows)
    table.add_line(fmt::format("  and {} shorter ones", timeline.works.size() - most_rows));
  return table.text();
}

std::string instruments_text(const Explanation& explanation) {
  std::string text;
  for (const auto& [name, value] : derived_figures(explanation.result.outcome.counters))
    text += fmt::format("  {:8.3g}  {}\n", value, replaced(name, "_", " "));
  if (!text.empty()) text.insert(0, "\nThe CPU's counters\n");
  if (const auto& energy = explanation.budget.energy)
    text += fmt::format("\nOne run takes {:.3g} J, at {:.0f} W.\n", energy->joules, energy->watts);
  return text;
}

std::string budget_text(const Explanation& explanation) {
  const TimeBudget& budget = explanation.budget;
  std::string text = works_text(budget.timeline);
  if (!budget.phases.empty()) text += "\nPhases\n";
  for (const auto& [name, seconds, share] : budget.phases)
    text += fmt::format("  {:3.0f}%  {:>8}  {}\n", 100 * share, seconds_text(seconds), name);
  if (!budget.hot_lines.empty()) text += "\nHot lines, by their share of the threads' work\n";
  for (const auto& [place, share] : budget.hot_lines)
    text +=
        fmt::format("  {:3.0f}%  {}  {}\n", 100 * share, place.text(), code_at(place, explanation));
  std::string shares;
  for (const double share : budget.busy_shares)
    shares += fmt::format("{:.0f}% ", 100 * share);
  if (budget.busy_shares.size() > 1)
    text +=
        "\nThe share of the run in which each thread was busy\n" + paragraph(trimmed(shares), "  ");
  return text;
}

std::string explanation_text(const Explanation& explanation) {
  std::string text = heading_of(explanation);
  for (int number = 1; const Finding& finding : explanation.findings) {
    text += fmt::format("\n{}. {}\n", number++, finding.title);
    if (finding.place)
      text += fmt::format("   {}  {}\n", finding.place.text(), code_at(finding.place, explanation));
    text += paragraph(finding.evidence, "   ");
    text += paragraph("Try: " + finding.advice, "   ");
  }
  text += budget_text(explanation) + instruments_text(explanation);
  if (!explanation.passed.empty()) text += "\n" + paragraph(join(explanation.passed, " "), "");
  if (!explanation.not_tried.empty()) text += "\nNot tried\n";
  for (const std::string& sentence : explanation.not_tried)
    text += paragraph(sentence, "  ");
  return text;
}

Json explanation_json(const Explanation& explanation) {
  Json json = json_of(explanation.result);
  const auto list = [&](const char* name) -> Json& { return json[name] = Json::array(); };
  for (Json& findings = list("findings"); const Finding& finding : explanation.findings)
    findings.push_back({{"kind", finding.kind},
                        {"is_fault", finding.is_fault},
                        {"title", finding.title},
                        {"evidence", finding.evidence},
                        {"file", finding.place.file},
                        {"line", finding.place.line},
                        {"code", finding.place ? code_at(finding.place, explanation) : ""},
                        {"advice", finding.advice}});
  const TimeBudget& budget = explanation.budget;
  json["peer_seconds"] = budget.peer_seconds;
  json["busy_shares"] = budget.busy_shares;
  for (Json& lines = list("hot_lines"); const auto& [place, share] : budget.hot_lines)
    lines.push_back({{"file", place.file},
                     {"line", place.line},
                     {"code", code_at(place, explanation)},
                     {"share", share}});
  for (Json& phases = list("phases"); const auto& [name, seconds, share] : budget.phases)
    phases.push_back({{"name", name}, {"seconds", seconds}, {"share", share}});
  for (Json& works = list("works"); const Timeline::Work& work : budget.timeline.works) {
    Json& entry = works.emplace_back(Json{{"name", work.name},
                                          {"kind", work.kind},
                                          {"count", work.count},
                                          {"seconds", work.seconds}});
    entry.update(work.is_kernel() ? Json{{"blocks", work.blocks},
                                         {"threads", work.threads},
                                         {"registers", work.registers},
                                         {"shared_bytes", work.shared_bytes}}
                                  : Json{{"bytes", work.bytes}});
    if (work.occupancy) entry["occupancy"] = *work.occupancy;
  }
  for (Json& events = list("timeline"); const Timeline::Event& event : budget.timeline.events)
    events.push_back({{"work", event.work},
                      {"stream", event.stream},
                      {"start", event.start},
                      {"seconds", event.seconds}});
  if (const auto& energy = budget.energy)
    json["energy"] = {{"joules", energy->joules}, {"watts", energy->watts}};
  json["passed"] = explanation.passed;
  json["not_tried"] = explanation.not_tried;
  return json;
}

}  // namespace

void TimeBudget::keep_hottest(const std::vector<Line>& lines) {
  constexpr std::size_t most_lines = 5;
  for (const Line& line : lines)
    if (line.share >= 0.02 && hot_lines.size() < most_lines) hot_lines.push_back(line);
}

std::vector<TimeBudget::Line> hottest_first(const std::map<Place, double>& shares) {
  std::vector<TimeBudget::Line> lines;
  lines.reserve(shares.size());
  for (const auto& [place, share] : shares)
    lines.push_back({place, share});
  std::ranges::stable_sort(lines, std::greater(), &TimeBudget::Line::share);
  return lines;
}

std::string to_text(const std::vector<Explanation>& explanations) {
  std::vector<std::string> texts(explanations.size());
  std::ranges::transform(explanations, texts.begin(), explanation_text);
  return printable(as_utf8(join(texts, "\n")));
}

std::string to_json(const std::vector<Explanation>& explanations, const Machine& machine) {
  Json all = Json::array();
  for (const Explanation& explanation : explanations)
    all.push_back(explanation_json(explanation));
  return text_of({{"format", "polybench-explanation"},
                  {"version", 1},
                  {"machine", json_of(machine)},
                  {"explanations", all}},
                 1) +
         "\n";
}

}  // namespace polybench
