#include <fmt/format.h>

#include "harness/catalog/build_cache.hpp"
#include "harness/catalog/workshop.hpp"
#include "harness/cli/options.hpp"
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
#include "harness/worker/supervisor.hpp"

namespace polybench {
namespace {

constexpr double probe_timeout_seconds = 120;

/// By back end, the file that probes its ceilings, relative to the source tree.
std::map<std::string, std::filesystem::path> probe_sources() {
  std::map<std::string, std::filesystem::path> sources;
  for (const std::filesystem::path& folder :
       std::filesystem::directory_iterator(Folders::of_this_program().source))
    for (const char* file : {"ceilings.cpp", "ceilings.cu"})
      if (std::error_code unreadable; exists(folder / file, unreadable))
        sources[folder.filename()] = folder.filename() / file;
  return sources;
}

/// Throws with the reason if the probe cannot be built or run.
Ceilings run_probe(const std::string& backend, int device, const std::filesystem::path& source) {
  const Folders& folders = workshop();
  const std::filesystem::path module = folders.build / (source.string() + ".so");
  const Finished make =
      run_to_end(make_command("ceilings.mk", relative(module, folders.source), {}));
  if (!make.succeeded) throw std::runtime_error(compile_failure(make.output));

  Job job;
  job.backend_module = Folders::of_this_program().backend_module(backend);
  job.device = device;
  Task& task = job.tasks.emplace_back();
  task.goal = Goal::ceilings;
  task.variant_module = module;
  task.threads = usable_cpus();
  task.timeout_seconds = probe_timeout_seconds;
  const Reply reply = supervise(job).front();
  if (!reply.ceilings) throw std::runtime_error(reply.outcome.reason);
  if (reply.outcome.notes.contains(unsteady_note))
    warn(backend + ": " + reply.outcome.notes.at(unsteady_note));
  return *reply.ceilings;
}

void add_ceilings(Columns& table, const Ceilings* ceilings) {
  if (!ceilings)
    return table.add_row({"ceilings", "not measured: run polybench devices --measure"});
  table.add_row({"read bandwidth", bytes_text(ceilings->bytes_per_second) + "/s"});
  for (const auto& [type, rate] : ceilings->operations_per_second)
    table.add_row({"peak in " + type,
                   fmt::format("{:.1f} {}/s", rate / 1e9, type == "int" ? "Gop" : "GFLOP")});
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

ExitStatus show_devices(bool measure, const std::string& selector, const std::string& format_name) {
  const std::string format = match_name("format", format_name, {"table", "json"});
  Machine machine = describe_machine();
  Devices devices(selector);
  std::map<std::string, std::string> unavailable;
  ExitStatus status = all_right;
  bool has_news = false;
  for (const auto& [backend, source] : probe_sources()) {
    const std::string& why_missing = devices.of(backend).why_missing;
    if (!why_missing.empty()) unavailable[backend] = why_missing;
    machine.devices = devices.accelerators();
    if (!measure || !why_missing.empty()) continue;
    try {
      machine.known_ceilings[ceilings_key(machine, backend)] =
          run_probe(backend, devices.of(backend).number, source);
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
  return measure && !has_news && status == all_right ? nothing_can_run : status;
}

Command::Action set_up_devices(CLI::App& options) {
  auto measure = std::make_shared<bool>(false);
  auto format = std::make_shared<std::string>("table");
  options.add_flag("--measure", *measure, "Measure the ceilings, and keep them for later runs");
  options.add_option("--format", *format, "By default a table")->type_name("table|json");
  auto selector = std::make_shared<std::string>();
  add_device_option(options, *selector);
  return [=] { return show_devices(*measure, *selector, *format); };
}

const RegisteredCommand devices_command({"devices",
                                         "Show the CPU and every device, and their ceilings", 38,
                                         set_up_devices});

}  // namespace
}  // namespace polybench
