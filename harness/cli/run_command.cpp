#include <algorithm>

#include "harness/cli/options.hpp"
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

struct Destination {
  /// Empty: by the file's ending, or a table.
  std::string format;
  std::string file;
  bool overwrite = false;
};

void add_output_options(CLI::App& command, Request& request, Destination& destination) {
  command.add_option("--format", destination.format, "Of standard output, or of the --output file")
      ->type_name("table|json|csv");
  command
      .add_option("-o,--output", destination.file,
                  "Keep the results in this file; the table is still shown")
      ->type_name("FILE");
  command.add_flag("--overwrite", destination.overwrite, "Replace that file if it exists");
  command
      .add_option("--save-arrays", request.save_folder, "Write inputs and outputs as .npy files")
      ->type_name("DIR");
}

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

ExitStatus run_request(const Request& request, const Destination& destination) {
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

template <bool CheckOnly> Command::Action set_up_run(CLI::App& options) {
  auto request = std::make_shared<Request>();
  auto destination = std::make_shared<Destination>();
  request->check_only = CheckOnly;
  add_case_options(options, *request);
  if (!CheckOnly) add_timing_options(options, *request);
  add_output_options(options, *request, *destination);
  add_process_options(options, *request);
  return [=] { return run_request(*request, *destination); };
}

const RegisteredCommand run_command({"run", "Check and time variants; the default dataset is LARGE",
                                     10, set_up_run<false>});
const RegisteredCommand check_command({"check",
                                       "Only verify; on awkward sizes unless sizes are given", 20,
                                       set_up_run<true>});

}  // namespace
}  // namespace polybench
