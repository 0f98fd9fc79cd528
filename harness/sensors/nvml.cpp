// NVML comes with the driver, so it is looked for at run time. Names and numbers are nvml.h's.
#include <dlfcn.h>

#include "harness/sensors/sensors.hpp"

namespace polybench {
namespace {

constexpr int nvml_success = 0, nvml_insufficient_size = 7, nvml_no_such_function = 13;
constexpr int nvml_clock_sm = 1, nvml_temperature_gpu = 0;

// Being idle, and a clock that an administrator has set, are no throttling.
constexpr std::pair<unsigned long long, const char*> nvml_throttles[] = {
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x20, "heat"},
    {0x40, "heat"},
    {0x80, "power brake"}};

template <class... Arguments> int call_nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  const auto function =
      reinterpret_cast<int (*)(Arguments...)>(library ? dlsym(library, name) : nullptr);
  return function ? function(arguments...) : nvml_no_such_function;
}

std::optional<double> nvml_figure(const char* name, auto... arguments) {
  unsigned value = 0;
  if (call_nvml(name, arguments..., &value) != nvml_success) return std::nullopt;
  return value;
}

Reading read_card(void* card) {
  Reading reading;
  reading.megahertz = nvml_figure("nvmlDeviceGetClockInfo", card, nvml_clock_sm);
  reading.top_megahertz = nvml_figure("nvmlDeviceGetMaxClockInfo", card, nvml_clock_sm);
  reading.celsius = nvml_figure("nvmlDeviceGetTemperature", card, nvml_temperature_gpu);
  if (const auto milliwatts = nvml_figure("nvmlDeviceGetPowerUsage", card))
    reading.watts = *milliwatts / 1000;
  if (unsigned long long millijoules = 0;
      call_nvml("nvmlDeviceGetTotalEnergyConsumption", card, &millijoules) == nvml_success)
    reading.joules = 1e-3 * millijoules;

  if (unsigned long long reasons = 0;
      call_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reasons) == nvml_success)
    for (const auto& [bit, name] : nvml_throttles)
      if (reasons & bit) reading.throttles.insert(name);

  // Without room for a list, it tells how long that would be.
  if (unsigned count = 0; call_nvml("nvmlDeviceGetComputeRunningProcesses_v3", card, &count,
                                    static_cast<void*>(nullptr)) == nvml_insufficient_size)
    reading.processes = count;
  return reading;
}

}  // namespace

Sensors nvml_sensors(const std::string& pci_address) {
  static const bool is_there = call_nvml("nvmlInit_v2") == nvml_success;
  void* card = nullptr;
  if (!is_there ||
      call_nvml("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &card) != nvml_success)
    return {};
  return [card] { return read_card(card); };
}

}  // namespace polybench
