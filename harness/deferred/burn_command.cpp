#include <unistd.h>

#include <algorithm>

#include "harness/burn/burner.hpp"
#include "harness/burn/forms.hpp"
#include "harness/burn/verdict.hpp"
#include "harness/cli/deferred_commands.hpp"
#include "harness/cli/destination.hpp"
#include "harness/cli/numbers.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/machine.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

ExitStatus run_burn(Request request, const BurnSettings& settings, const Destination& destination) {
  const std::string format = destination.chosen_format();
  if (format == "csv") throw UsageError("a burn is kept as JSON or as a table, not as CSV");
  if (request.threads.size() > 1) throw UsageError("a burn takes one number of --threads");
  std::unique_ptr<OutputFile> output = destination.lock();
  request.reuses_inputs = true;
  request.method.cold_cache = false;
  if (request.kernels.empty()) {
    request.repeats_bits =
        request.repeats_bits || (request.own_files.empty() && !request.has_sizes());
    // The heaviest arithmetic, in runs so long that a GPU hardly waits between them.
    request.kernels = {"gemm"};
    if (!request.has_sizes()) request.datasets = {"EXTRALARGE"};
  }

  Devices devices(request.device);
  const Loads loads(request, devices);
  if (loads.by_device().empty()) {
    warn("nothing that was asked for can run here");
    return nothing_can_run;
  }
  Machine machine = describe_machine();
  machine.devices = devices.accelerators();

  const auto render = format == "json" ? burn_json : burn_table;
  const auto save = [&](const BurnRecord& record) {
    if (output) output->replace(render(record));
  };
  const auto conclude = [&](const BurnRecord& record) {
    write_all(STDOUT_FILENO, destination.file.empty() ? render(record) : burn_table(record));
    save(record);
    output.reset();  // after a signal, no destructor runs
  };
  const BurnRecord record = burn(loads.by_device(), machine, settings, {save, conclude});
  if (verdict_on(record).kind == BurnVerdict::faulty) return something_wrong;
  const auto has_run = [](const DeviceRecord& device) { return !device.points.empty(); };
  return std::ranges::any_of(record.devices, has_run) ? all_right : nothing_can_run;
}

Command::Action set_up_burn(CLI::App& options) {
  auto request = std::make_shared<Request>();
  auto settings = std::make_shared<BurnSettings>();
  auto destination = std::make_shared<Destination>();
  add_case_options(options, *request);
  options.add_option("--seconds", settings->seconds, "How long; by default 60")
      ->type_name("SECONDS")
      ->check(positive_seconds());
  options
      .add_option("--max-temperature", settings->most_celsius,
                  "Stop at this; by default 105 °C for a CPU, 90 for a card")
      ->type_name("DEGREES")
      ->transform(whole_number(1, 150));
  options
      .add_option("--test-memory", settings->memory_percent,
                  "Of each device's free memory; by default 80, and 0 for no test")
      ->type_name("PERCENT")
      ->transform(whole_number(0, 100));
  options.add_flag("--bit-for-bit", request->repeats_bits,
                   "Runs on the same inputs must give the same bits, as the default load's must");
  destination->add_options_to(options);
  add_process_options(options, *request);
  for (const char* name : {"--knob", "--ranks", "--launcher", "--save-arrays", "--in-process"})
    options.remove_option(options.get_option(name));
  options.get_option("kernels")->description("They take turns; by default gemm at EXTRALARGE");
  options.get_option("--variant")->description("By default openmp, cuda and opencl, or your files");
  options.get_option("--format")->type_name("table|json");
  return [=] { return run_burn(*request, *settings, *destination); };
}

const DeferredSetUp burn_command("burn", set_up_burn);

}  // namespace
}  // namespace polybench
