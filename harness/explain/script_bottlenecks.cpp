#include <fmt/format.h>

#include <sstream>

#include "harness/explain/bottlenecks.hpp"
#include "harness/support/text.hpp"

namespace polybench {

bool examine_script(Examination& examination, Explanation& explanation) {
  // A call of a framework costs about so much before it has done anything.
  const double seconds_a_line = examination.is_on_cpu() ? 1e-6 : 8e-6;
  constexpr double many_lines = 100;
  const Outcome outcome = examination.observe(
      examination.variant(), {{}, {"POLYBENCH_TRACE_LINES=1"}}, run_first_set_again);
  if (outcome.status != Status::ok) {
    explanation.not_tried.push_back("Its lines could not be followed: " + outcome.reason + ".");
    return false;
  }
  std::map<Place, double> counts, seconds;
  for (const std::string& text : probe_lines(outcome.printed)) {
    std::istringstream words(text);
    std::string kind;
    if (words >> kind; kind == "run") counts = seconds = {};
    if (Place place{explanation.source}; kind == "line" && words >> place.line && place)
      words >> counts[place] >> seconds[place];
  }
  double lines = 0, all_seconds = 0;
  for (const auto& [place, count] : counts) {
    lines += count;
    all_seconds += seconds[place];
  }
  for (auto& [place, share] : seconds)
    share /= std::max(all_seconds, 1e-9);
  // A GPU works on after the line that has started it.
  if (examination.is_on_cpu()) explanation.budget.keep_hottest(hottest_first(seconds));

  const double measured = explanation.result.outcome.seconds.value().median;
  if (lines >= many_lines && lines * seconds_a_line > 0.2 * measured)
    explanation.findings.push_back(
        {"python-loop", "The interpreter runs the loops",
         fmt::format("One run executes {:.0f} lines of your file, which take {} on average.", lines,
                     seconds_text(measured / lines)),
         "Work on whole rows or arrays with each line, or compile the loops, as numba.njit and "
         "jax.jit do.",
         hottest_first(counts).front().place, false, 1});
  return true;
}

}  // namespace polybench
