#include "harness/plan/devices.hpp"

#include "harness/catalog/catalog.hpp"
#include "harness/worker/supervisor.hpp"

namespace polybench {

const Devices::Found& Devices::of(const std::string& backend) {
  const auto [entry, is_new] = found_.try_emplace(backend);
  if (!is_new) return entry->second;

  Job probe;
  probe.backend_module = Folders::of_this_program().backend_module(backend);
  probe.tasks.emplace_back();
  if (!std::filesystem::exists(probe.backend_module)) {
    entry->second.why_missing = "the " + backend + " back end is not built: run make";
  } else {
    const Reply reply = supervise(probe).front();
    entry->second = {reply.device, reply.outcome.reason};
  }
  return entry->second;
}

std::map<std::string, Device> Devices::accelerators() const {
  std::map<std::string, Device> accelerators;
  for (const auto& [backend, found] : found_)
    if (!found.device.is_host()) accelerators[backend] = found.device;
  return accelerators;
}

}  // namespace polybench
