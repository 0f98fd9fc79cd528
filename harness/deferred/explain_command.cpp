#include <unistd.h>

#include "harness/cli/deferred_commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/report_page.hpp"
#include "harness/cli/results_status.hpp"
#include "harness/explain/explainer.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

struct ExplainOptions {
  Request request;
  std::string only, page, format = "text";
};

int run_explain(const ExplainOptions& given) {
  const Request& request = given.request;
  if (!request.names_variants())
    throw UsageError("explain needs a file after --with, or a name after --variant");
  if (request.kernels.empty() && request.original.empty() && request.own_files.empty())
    throw UsageError("explain needs the name of a kernel");
  const std::string only =
      given.only.empty() ? "" : match_name("question", given.only, {"faults", "speed"});
  const bool is_json = match_name("format", given.format, {"text", "json"}) == "json";
  if (!given.page.empty()) require_page_name(given.page);

  const auto [machine, explanations] = explain(request, {only != "speed", only != "faults"});
  write_all(STDOUT_FILENO, is_json ? to_json(explanations, machine) : to_text(explanations));
  if (!given.page.empty()) write_report(to_json(explanations, machine), given.page);
  if (std::ranges::any_of(explanations, &Explanation::has_fault)) return something_wrong;
  std::vector<Result> results(explanations.size());
  std::ranges::transform(explanations, results.begin(), &Explanation::result);
  return exit_status(results);
}

Command::Action set_up_explain(CLI::App& options) {
  auto given = std::make_shared<ExplainOptions>();
  add_case_options(options, given->request);
  add_timing_options(options, given->request);
  add_process_options(options, given->request);
  for (const char* name : {"--baseline", "--counters", "--fifo", "--ranks", "--launcher",
                           "--in-process", "--save-arrays", "--no-guard-zones"})
    options.remove_option(options.get_option(name));
  options.add_option("--only", given->only, "Look only for faults, or only at the speed")
      ->type_name("faults|speed");
  options.add_option("--format", given->format, "By default text")->type_name("text|json");
  options.add_option("--report", given->page, "Also write this page, with a GPU's timeline")
      ->type_name("PAGE.html");
  return [given] { return run_explain(*given); };
}

const DeferredSetUp explain_command("explain", set_up_explain);

}  // namespace
}  // namespace polybench
