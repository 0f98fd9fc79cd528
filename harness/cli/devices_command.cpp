#include <fmt/format.h>

#include "harness/catalog/catalog.hpp"
#include "harness/catalog/probe_builder.hpp"
#include "harness/cli/options.hpp"
#include "harness/judge/connection.hpp"
#include "harness/plan/devices.hpp"
#include "harness/results/ceilings_file.hpp"
#include "harness/results/columns.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/json_forms.hpp"
#include "harness/results/limit.hpp"
#include "harness/results/machine.hpp"
#include "harness/support/host.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr double probe_timeout_seconds = 120;

enum class Measuring { no, if_idle, always };

/// Nothing if the machine is too busy. Throws with the reason if the probe cannot be built or run.
std::optional<Ceilings> run_probe(const std::string& backend, int device,
                                  const std::filesystem::path& source, Measuring measuring) {
  const std::filesystem::path module = built_probe(source);

  // A moment of unrest need not cost the figures.
  constexpr int tries = 3;
  Connection executor({Folders::of_this_program().backend_module(backend), device, usable_cpus()});
  executor.terms.step_seconds = probe_timeout_seconds;
  executor.open();
  executor.ask("load", encode(Loading{module}));
  for (int tried = 0; tried < tries; tried++)
    if (const auto measured = executor.ask_for<MeasuredCeilings>("ceilings");
        measured.steady || measuring == Measuring::always)
      return measured.ceilings;
  return std::nullopt;
}

void add_ceilings(Columns& table, const Ceilings* ceilings) {
  if (!ceilings)
    return table.add_row({"ceilings", "not measured: run polybench devices --measure"});
  table.add_row({"read bandwidth", bytes_text(ceilings->bytes_per_second) + "/s"});
  for (const auto& [type, rate] : ceilings->operations_per_second)
    table.add_row({"peak in " + type,
                   fmt::format("{:.1f} {}/s", rate / 1e9, type == "int" ? "Gop" : "GFLOP")});
  if (const auto& rate = ceilings->double_without_tensor_cores)
    table.add_row({"without tensor cores", fmt::format("{:.1f} GFLOP/s", *rate / 1e9)});
  table.add_row({"empty run", seconds_text(ceilings->latency_seconds)});
}

std::string devices_table(const Machine& machine, const std::vector<Devices::Listed>& all,
                          const std::map<std::string, std::string>& unavailable) {
  Columns table(2);
  table.add_line("CPU: " + machine.cpu);
  table.add_row({"threads", std::to_string(machine.cpus)});
  table.add_row({"memory", bytes_text(machine.memory_bytes)});
  for (const auto& [level, bytes] : machine.cache_bytes)
    table.add_row({level + " cache", fmt::format("{} KiB", bytes / 1024)});
  add_ceilings(table, ceilings_of(machine, ""));
  for (int index = 0; const auto& [backend, number, device] : all) {
    table.add_line(fmt::format("\nDevice {}, of {}: {}", index++, backend, device.name));
    table.add_row({"memory", bytes_text(device.memory_bytes)});
    for (const auto& [name, value] : device.details)
      table.add_row({replaced(name, "_", " "), value});
    const auto known = machine.known_ceilings.find(device.name);
    add_ceilings(table, known == machine.known_ceilings.end() ? nullptr : &known->second);
  }
  for (const auto& [backend, reason] : unavailable)
    table.add_line(fmt::format("\nNo device for {}: {}", backend, reason));
  return table.text();
}

Json devices_json(const std::vector<Devices::Listed>& all) {
  Json list = Json::array();
  for (const Devices::Listed& listed : all) {
    Json entry = {{"index", list.size()}, {"backend", listed.backend}};
    entry.update(json_of(listed.device));
    list.push_back(entry);
  }
  return list;
}

ExitStatus show_devices(Measuring measuring, const std::string& selector,
                        const std::string& format_name) {
  const std::string format = match_name("format", format_name, {"table", "json"});
  Machine machine = describe_machine();
  Devices devices(selector);
  std::map<std::string, std::string> unavailable;
  ExitStatus status = all_right;
  bool has_news = false, has_tried = false;
  for (const std::string& backend : backend_folders()) {
    const std::filesystem::path source = ceiling_probe_of(backend);
    if (source.empty()) continue;
    const std::string& why_missing = devices.of(backend).why_missing;
    if (!why_missing.empty()) unavailable[backend] = why_missing;
    machine.devices = devices.accelerators();
    if (measuring == Measuring::no || !why_missing.empty()) continue;
    has_tried = true;
    try {
      const auto ceilings = run_probe(backend, devices.of(backend).number, source, measuring);
      if (!ceilings) {
        warn(
            fmt::format("the machine is busy, so the ceilings of {} would be too low and are not "
                        "kept. Try again when it is idle, or add --even-if-busy",
                        backend));
        continue;
      }
      machine.known_ceilings[ceilings_key(machine, backend)] = *ceilings;
      has_news = true;
    } catch (const std::runtime_error& error) {
      warn(printable(fmt::format("cannot measure the ceilings of {}: {}", backend, error.what())));
      status = something_wrong;
    }
  }

  const Json json = {{"format", results_format},
                     {"machine", json_of(machine)},
                     {"devices", devices_json(devices.all())},
                     {"unavailable", unavailable}};
  fmt::print("{}", format == "json" ? text_of(json, 1) + "\n"
                                    : devices_table(machine, devices.all(), unavailable));
  if (has_news) save_ceilings(machine.known_ceilings);
  return measuring != Measuring::no && !has_tried ? nothing_can_run : status;
}

Command::Action set_up_devices(CLI::App& options) {
  auto measure = std::make_shared<bool>(false);
  auto format = std::make_shared<std::string>("table");
  auto even_if_busy = std::make_shared<bool>(false);
  CLI::Option* measuring =
      options.add_flag("--measure", *measure, "Measure the ceilings, and keep them for later runs");
  options.add_flag("--even-if-busy", *even_if_busy, "Keep them even if their samples vary widely")
      ->needs(measuring);
  options.add_option("--format", *format, "By default a table")->type_name("table|json");
  auto selector = std::make_shared<std::string>();
  add_device_option(options, *selector);
  return [=] {
    return show_devices(*even_if_busy ? Measuring::always
                        : *measure    ? Measuring::if_idle
                                      : Measuring::no,
                        *selector, *format);
  };
}

const RegisteredCommand devices_command({"devices",
                                         "Show the CPU and every device, and their ceilings", 38,
                                         set_up_devices});

}  // namespace
}  // namespace polybench
