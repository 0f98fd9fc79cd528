#include "harness/sensors/sensors.hpp"

namespace polybench {

Sensors sensors_of(const Device& device) {
  if (device.is_host() || device.is_cpu()) return sysfs_cpu_sensors("/sys");
  if (!device.details.contains("pci")) return [] { return Reading(); };
  const Sensors nvml = nvml_sensors(device.details.at("pci"));
  return nvml ? nvml : sysfs_card_sensors("/sys", device.details.at("pci"));
}

}  // namespace polybench
