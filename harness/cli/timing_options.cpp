#include <algorithm>

#include "harness/cli/numbers.hpp"
#include "harness/cli/options.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

constexpr int most_repeats = 1'000'000;

/// An option that takes one of `names`, and hands its position to `choose`.
void add_choice(CLI::App& command, const std::string& option, const std::string& what,
                const std::vector<std::string>& names, const std::function<void(int)>& choose,
                const std::string& help) {
  const auto take = [=](const std::string& name) {
    choose(std::ranges::find(names, match_name(what, name, names)) - names.begin());
  };
  command.add_option_function<std::string>(option, take, help)->type_name(join(names, "|"));
}

void add_events(std::vector<std::string>& events, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const std::string event = CLI::detail::trim_copy(name);
    if (event.empty() || !std::ranges::all_of(event, [](char c) { return c >= ' ' && c <= '~'; }))
      throw UsageError("--counters needs the names of events: see polybench list --counters");
    if (std::ranges::none_of(events, [&](const auto& known) { return same_name(known, event); }))
      events.push_back(event);
  }
}

}  // namespace

void add_timing_options(CLI::App& command, Request& request) {
  command
      .add_option("--baseline", request.baseline, "Speed-ups are over this variant; by default seq")
      ->type_name("VARIANT");
  command
      .add_option("--repeat", request.method.repeat, "Samples; by default until the median is sure")
      ->type_name("N")
      ->transform(whole_number(1, most_repeats));
  Method& method = request.method;
  add_choice(
      command, "--cache", "cache state", {"cold", "warm"},
      [&method](int choice) { method.cold_cache = choice == 0; },
      "Whether caches are flushed before each sample; by default cold");
  add_choice(
      command, "--timer", "timer", timer_names,
      [&method](int choice) { method.timer = static_cast<Timer>(choice); },
      "The host's clock; by default wall");
  command.add_flag_callback(
      "--no-tuning", [&request] { request.uses_tuning = false; },
      "Default knobs, whatever polybench tune has found");
  command.add_flag("--fifo", method.fifo, "Time under real-time scheduling, if that is allowed");
  command
      .add_option_function<std::vector<std::string>>(
          "--counters", [&method](const auto& names) { add_events(method.counters, names); },
          "PAPI events to count; see list --counters")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("E,F");
  add_choice(
      command, "--memory", "memory mode", memory_mode_names,
      [&method](int choice) { method.memory = static_cast<MemoryMode>(choice); },
      "How arrays travel to a GPU and back; by default pageable");
}

}  // namespace polybench
