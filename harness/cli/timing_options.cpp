#include "harness/cli/options.hpp"
#include "harness/support/text.hpp"

namespace polybench {

constexpr int most_repeats = 1'000'000;

void add_timing_options(CLI::App& command, Request& request) {
  command
      .add_option("--baseline", request.baseline, "Speed-ups are over this variant; by default seq")
      ->type_name("VARIANT");
  command
      .add_option("--repeat", request.method.repeat, "Samples; by default until the median is sure")
      ->type_name("N")
      ->check(CLI::Range(1, most_repeats).description(""));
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

}  // namespace polybench
