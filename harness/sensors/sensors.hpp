// A device's clock, temperature, power and throttling. Nothing here changes a setting.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "harness/api/backend.hpp"

namespace polybench {

/// What no sensor tells is left out.
struct Reading {
  std::optional<double> megahertz, top_megahertz, celsius, watts;
  /// What holds the clock down.
  std::set<std::string> throttles;
  /// That compute on the device.
  unsigned processes = 0;
  /// A counter that grows in steps, and may wrap round.
  std::optional<double> joules = {};
};

/// Some figures are those since the call before.
using Sensors = std::function<Reading()>;

Sensors sensors_of(const Device& device);

/// A temperature that such a device does not reach while its cooling works.
int too_hot_celsius(const Device& device);

/// Empty unless NVML knows the card.
Sensors nvml_sensors(const std::string& pci_address);
Sensors sysfs_card_sensors(const std::filesystem::path& sysfs, const std::string& pci_address);
Sensors sysfs_cpu_sensors(const std::filesystem::path& sysfs);

}  // namespace polybench
