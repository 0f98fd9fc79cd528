#include <algorithm>

#include "harness/cli/commands.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/machine.hpp"
#include "harness/results/speedup.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/descriptor.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

std::string format_of(const Destination& destination) {
  if (!destination.format.empty())
    return match_name("format", destination.format, {"table", "json", "csv"});
  if (destination.file.empty()) return "table";
  const std::string ending = lower_case(fs::path(destination.file).extension().string());
  return ending == ".csv" ? "csv" : ending == ".txt" ? "table" : "json";
}

std::string render(const Report& report, const std::string& format, bool check_only) {
  if (format == "json") return to_json(report);
  if (format == "csv") return to_csv(report);
  return check_only ? to_check_table(report) : to_table(report);
}

void require_free(const Destination& destination) {
  if (!fs::exists(destination.file)) return;
  if (!fs::is_regular_file(destination.file))
    throw UsageError("--output needs the name of a plain file, not '" + destination.file + "'");
  if (!destination.overwrite)
    throw UsageError("'" + destination.file + "' exists: choose another name, or add --overwrite");
}

void warn_of_unused_knobs(const Plan& plan, const std::vector<Result>& results) {
  for (const auto& knob : plan.knob_settings.front())
    if (std::ranges::none_of(results, [&](const Result& result) {
          return result.outcome.knobs.contains(knob.first);
        }))
      warn("no variant that ran has a knob '" + knob.first + "'");
}

ExitStatus exit_status(const std::vector<Result>& results) {
  if (std::ranges::any_of(results, ends_job, &Result::outcome)) return something_wrong;
  const auto is_ok = [](const Result& result) { return result.outcome.status == Status::ok; };
  return std::ranges::any_of(results, is_ok) ? all_right : nothing_can_run;
}

}  // namespace

ExitStatus run_command(const Request& request, const Destination& destination) {
  const std::string format = format_of(destination);
  const bool to_file = !destination.file.empty();
  if (to_file) require_free(destination);

  Report report{describe_machine(), "", {}};
  Devices devices;
  const Plan plan = make_plan(request, devices);
  report.machine.devices = devices.accelerators();

  const auto save = [&] {
    replace_file(destination.file, render(report, format, request.check_only));
  };
  if (to_file) save();  // find out now whether it can be written
  run_plan(plan, request, devices, [&](std::vector<Result> results) {
    std::ranges::move(results, std::back_inserter(report.results));
    if (!request.check_only) compute_speedups(report, plan.baseline);
    try {
      if (to_file) save();
    } catch (const std::system_error&) {
      write_all(STDOUT_FILENO, render(report, format, request.check_only));
      throw;
    }
  });

  write_all(STDOUT_FILENO, render(report, to_file ? "table" : format, request.check_only));
  warn_of_unused_knobs(plan, report.results);
  return exit_status(report.results);
}

}  // namespace polybench
