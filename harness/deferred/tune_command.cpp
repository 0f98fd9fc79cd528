#include "harness/cli/deferred_commands.hpp"
#include "harness/cli/numbers.hpp"
#include "harness/cli/options.hpp"
#include "harness/tune/tuner.hpp"

namespace polybench {
namespace {

Command::Action set_up_tune(CLI::App& options) {
  auto request = std::make_shared<Request>();
  request->uses_tuning = false;  // the search starts from the defaults
  auto budget = std::make_shared<double>(0);
  add_case_options(options, *request);
  add_process_options(options, *request);
  for (const char* name : {"--knob", "--ranks", "--launcher", "--save-arrays"})
    options.remove_option(options.get_option(name));
  options.get_option("--variant")->description("By default openmp, cuda and opencl, or your files");
  options
      .add_option("--budget", *budget,
                  "For the whole search; by default 60 for each variant and case")
      ->type_name("SECONDS")
      ->check(positive_seconds());
  return [=] { return tune(*request, *budget); };
}

const DeferredSetUp tune_command("tune", set_up_tune);

}  // namespace
}  // namespace polybench
