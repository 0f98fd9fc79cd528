// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "harness/cli/commands.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"
#include "harness/worker/worker.hpp"

namespace polybench {
namespace {

constexpr int most_threads = 4096, most_samples = 1'000'000;

/// Takes one comma-separated word each time it is given, so that kernel names can follow it.
template <class T>
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<T>& values,
                      const std::string& form, const std::string& help) {
  return command.add_option(name, values, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name(form);
}

void add_case_options(CLI::App& command, Request& request) {
  command.add_option("kernels", request.kernels, "Kernels or categories; all when none is named")
      ->delimiter(',')
      ->type_name("NAME");
  add_list(command, "--variant", request.variants, "A,B", "Only these variants");
  command.add_option("--with", request.own_files, "Your own variants, compiled and run as well")
      ->type_name("FILE");
  add_list(command, "--dataset", request.datasets, "A,B",
           "MINI, SMALL, MEDIUM, LARGE, EXTRALARGE or HUGE");
  add_list(command, "--size", request.sizes, "N=V,M=V", "Overrides sizes; N=100,200 runs both");
  add_list(command, "--type", request.types, "A,B", "float or double");
  add_list(command, "--threads", request.threads, "N,N", "Thread counts of the OpenMP variants")
      ->check(CLI::Range(1, most_threads).description(""));
  add_list(command, "--knob", request.knobs, "NAME=V,V", "Tuning choices of the tuned variants");
  command.add_option("--seed", request.seed, "Of the random inputs")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_option("--reference", request.reference, "Check against this variant, in double")
      ->type_name("VARIANT");
}

void add_process_options(CLI::App& command, Request& request) {
  command
      .add_option("--timeout", request.timeout_seconds,
                  "For one run; by default it grows with the work")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber.description(""));
  command.add_flag("--in-process", request.in_process,
                   "No worker processes: for debuggers and profilers");
  command.add_flag_callback(
      "--no-guard-zones", [&request] { request.method.guard_zones = false; },
      "Arrays of exact size, so that a sanitizer sees every stray access");
  command.add_option("--cc", request.compilers.cc, "Another C compiler for seq")
      ->type_name("PROGRAM");
  command.add_option("--cflags", request.compilers.cflags, "More flags for seq")
      ->type_name("FLAGS");
  command.add_option("--cxxflags", request.compilers.cxxflags, "More flags for your .cpp files")
      ->type_name("FLAGS");
  command.add_option("--nvccflags", request.compilers.nvccflags, "More flags for your .cu files")
      ->type_name("FLAGS");
}

void add_timing_options(CLI::App& command, Request& request) {
  command
      .add_option("--baseline", request.baseline, "Speed-ups are over this variant; by default seq")
      ->type_name("VARIANT");
  command
      .add_option("--repeat", request.method.repeat, "Samples; by default until the median is sure")
      ->type_name("N")
      ->check(CLI::Range(1, most_samples).description(""));
  command
      .add_option_function<std::string>(
          "--cache",
          [&request](const std::string& state) {
            request.method.cold_cache =
                match_name("cache state", state, {"cold", "warm"}) == "cold";
          },
          "Whether caches are flushed before each sample; by default cold")
      ->type_name("cold|warm");
}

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

int run_command_line(int argc, char** argv) {
  CLI::App app("Polybench Lab: times of checked results, on the CPU and the GPU.", "polybench");
  app.require_subcommand(0, 1);
  app.allow_extras();
  app.get_formatter()->column_width(28);

  Request request;
  Destination destination;
  CLI::App* run =
      app.add_subcommand("run", "Check and time variants; the default dataset is LARGE");
  CLI::App* check =
      app.add_subcommand("check", "Only verify; on awkward sizes unless sizes are given");
  for (CLI::App* command : {run, check}) {
    add_case_options(*command->allow_extras(false), request);
    if (command == run) add_timing_options(*command, request);
    add_output_options(*command, request, destination);
    add_process_options(*command, request);
  }

  ListRequest listing;
  CLI::App* list = app.add_subcommand("list", "Show the kernels, their sizes and their variants");
  list->allow_extras(false);
  list->add_option("kernels", listing.kernels, "Kernels or categories")->type_name("NAME");
  list->add_option("--format", listing.format, "By default a table")->type_name("table|json|csv");
  list->add_flag("--fingerprints", listing.fingerprints,
                 "Print the line that each problem.hpp needs");

  int reply_descriptor = 0;
  CLI::App* worker = app.add_subcommand("worker")->group("");
  worker->add_option("descriptor", reply_descriptor)->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw UsageError(std::string(error.what()) + " (see polybench --help)");
  }
  if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
    match_name("command", extras.front(), {"run", "check", "list"});
    throw UsageError("commands are written in lower case");
  }

  if (worker->parsed()) return worker_main(reply_descriptor);
  if (list->parsed()) return list_command(listing);
  request.check_only = check->parsed();
  if (run->parsed() || check->parsed()) return run_command(request, destination);
  std::cerr << app.help();
  return bad_usage;
}

}  // namespace
}  // namespace polybench

int main(int argc, char** argv) {
  try {
    return polybench::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    polybench::warn(error.what());
    return polybench::bad_usage;
  }
}
