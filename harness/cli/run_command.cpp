#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "harness/cli/config_file.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/columns.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/machine.hpp"
#include "harness/results/speedup.hpp"
#include "harness/run/ranking.hpp"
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
  bool overwrite = false, resume = false;
};

void add_output_options(CLI::App& command, Request& request, Destination& destination) {
  command.add_option("--format", destination.format, "Of standard output, or of the --output file")
      ->type_name("table|json|csv");
  command
      .add_option("-o,--output", destination.file,
                  "Keep the results in this file; the table is still shown")
      ->type_name("FILE");
  command.add_flag("--overwrite", destination.overwrite, "Replace that file if it exists");
  if (!request.check_only)
    command.add_flag("--resume", destination.resume, "Add only what that file lacks or has stale");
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

void require_fit(const Destination& destination) {
  if (destination.resume && destination.overwrite)
    throw UsageError("--resume keeps the file and --overwrite replaces it: choose one");
  if (destination.resume && (destination.file.empty() || format_of(destination) != "json"))
    throw UsageError("--resume needs a JSON file to go on from: add --output FILE.json");
  if (!fs::exists(destination.file)) return;
  if (!fs::is_regular_file(destination.file))
    throw UsageError("--output needs the name of a plain file, not '" + destination.file + "'");
  if (!destination.overwrite && !destination.resume)
    throw UsageError("'" + destination.file +
                     "' exists: choose another name, or add --resume or --overwrite");
}

/// A results file describes one machine. The earlier run may have used devices that this one does
/// not.
void merge_machines(Machine& machine, const Machine& earlier, const std::string& file) {
  const auto require_same = [&](const std::string& here, const std::string& there) {
    if (here != there)
      throw UsageError(printable(fmt::format(
          "'{}' was measured on {}, and this is {}: choose another file", file, there, here)));
  };
  require_same(machine.cpu, earlier.cpu);
  for (const auto& [backend, device] : earlier.devices)
    require_same(machine.devices.try_emplace(backend, device).first->second.name, device.name);
}

std::string first_baseline(const Plan& plan) {
  for (const Variant& variant : plan.batches.front().variants)
    if (plan.baseline.empty() && variant.usable()) return variant.name;
  return plan.baseline;
}

void warn_of_unused_knobs(const Plan& plan, const std::vector<const Result*>& results) {
  for (const auto& knob : plan.knob_settings.front())
    if (std::ranges::none_of(results, [&](const Result* result) {
          return result->outcome.knobs.contains(knob.first);
        }))
      warn("no variant that ran has a knob '" + knob.first + "'");
}

ExitStatus exit_status(const std::vector<const Result*>& results) {
  if (std::ranges::any_of(results, ends_job, &Result::outcome)) return something_wrong;
  const auto is_ok = [](const Result* result) { return result->outcome.status == Status::ok; };
  return std::ranges::any_of(results, is_ok) ? all_right : nothing_can_run;
}

/// All that the ledger holds so far, in any format.
class Rendering {
 public:
  Rendering(Report heading, const Ledger& ledger, const Plan& plan, const Request& request)
      : report_(std::move(heading)), request_(request) {
    report_.results = ledger.all(records_);
    if (!request.check_only) compute_speedups(report_, plan.baseline);
  }

  std::string as(const std::string& format) const {
    const bool is_ranked = !request_.check_only && !request_.own_files.empty();
    if (format == "json") return to_json(report_, records_);
    if (format == "csv") return is_ranked ? to_ranked_csv(report_) : to_csv(report_);
    if (request_.check_only) return to_check_table(report_);
    return to_table(report_) + (is_ranked ? ranking_text(report_) : "");
  }

 private:
  Report report_;
  std::vector<std::string> records_;
  const Request& request_;
};

ExitStatus run_request(const Request& request, const Destination& destination) {
  const std::string format = format_of(destination);
  require_fit(destination);
  const bool goes_on = destination.resume && fs::exists(destination.file);
  StoredReport earlier = goes_on ? read_results(destination.file) : StoredReport();
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like a full disk

  Report heading{describe_machine(), "", {}};
  Devices devices;
  const Plan plan = make_plan(request, devices);
  heading.machine.devices = devices.accelerators();
  if (goes_on) merge_machines(heading.machine, earlier.machine, destination.file);
  if (!request.check_only) heading.baseline = first_baseline(plan);

  std::optional<ResultsFile> file;
  require_fit(destination);  // again, since compiling takes a while
  if (!destination.file.empty()) file.emplace(destination.file, format, heading);
  Ledger ledger(std::move(earlier.results), file ? &*file : nullptr, heading.baseline);
  ledger.publish();

  // However the run ends, what has finished goes to the file, or else to standard output.
  const auto conclude = [&] {
    const Rendering rendering(heading, ledger, plan, request);
    try {
      if (file) file->finish(rendering.as(format));
    } catch (const std::system_error&) {
      file.reset();
      write_all(STDOUT_FILENO, rendering.as(format));
      throw;
    }
    const std::string shown = rendering.as(file ? "table" : format);
    file.reset();
    write_all(STDOUT_FILENO, shown);
  };
  try {
    const LastWords last_words([&] {
      warn(file && format == "json" && !request.check_only
               ? "interrupted: the same command with --resume goes on from here"
               : "interrupted: these results had finished");
      conclude();
    });
    run_plan(plan, request, devices, ledger, last_words);
  } catch (const std::exception&) {
    if (!ledger.asked_for().empty()) conclude();
    throw;
  }
  conclude();

  const std::vector<const Result*> results = ledger.asked_for();
  if (goes_on)
    warn(fmt::format("kept {} of {} results from '{}'", ledger.kept(), results.size(),
                     destination.file));
  warn_of_unused_knobs(plan, results);
  return exit_status(results);
}

template <bool CheckOnly> Command::Action set_up_run(CLI::App& options) {
  auto request = std::make_shared<Request>();
  auto destination = std::make_shared<Destination>();
  request->check_only = CheckOnly;
  add_case_options(options, *request);
  if (!CheckOnly) add_timing_options(options, *request);
  add_output_options(options, *request, *destination);
  add_process_options(options, *request);
  auto config = std::make_shared<std::string>();
  const CLI::Option* config_option =
      options.add_option("--config", *config, "Options from a TOML file; the command line wins")
          ->type_name("FILE")
          ->configurable(false);
  return [=, &options] {
    if (*config_option) apply_config_file(options, *config);
    return run_request(*request, *destination);
  };
}

const RegisteredCommand run_command({"run", "Check and time variants; the default dataset is LARGE",
                                     10, set_up_run<false>});
const RegisteredCommand check_command({"check",
                                       "Only verify; on awkward sizes unless sizes are given", 20,
                                       set_up_run<true>});

}  // namespace
}  // namespace polybench
