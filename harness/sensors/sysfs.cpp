// Linux's sensors. Most virtual machines have none, and energy counters are for root alone.
#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <utility>

#include "harness/sensors/sensors.hpp"
#include "harness/support/files.hpp"
#include "polybench.h"

namespace polybench {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Each pattern is for one level further down.
Paths matching(Paths found, std::initializer_list<const char*> patterns) {
  for (const char* pattern : patterns)
    for (std::error_code absent; const fs::path& folder : std::exchange(found, {}))
      for (const fs::path& entry : fs::directory_iterator(folder, absent))
        if (fnmatch(pattern, entry.filename().c_str(), FNM_EXTMATCH) == 0) found.push_back(entry);
  return found;
}

std::vector<double> figures_in(const Paths& files, double unit) {
  std::vector<double> figures;
  for (const fs::path& file : files)
    if (double figure = 0; std::ifstream(file) >> figure) figures.push_back(figure * unit);
  return figures;
}

double sum_of(const std::vector<double>& figures) {
  return std::accumulate(figures.begin(), figures.end(), 0.0);
}

std::optional<double> mean_of(const std::vector<double>& figures) {
  return figures.empty() ? std::nullopt : std::optional(sum_of(figures) / figures.size());
}

std::optional<double> highest_of(const std::vector<double>& figures) {
  return figures.empty() ? std::nullopt : std::optional(std::ranges::max(figures));
}

class CpuSensors {
 public:
  explicit CpuSensors(const fs::path& sysfs) {
    const Paths cpus = matching({sysfs / "devices/system/cpu"}, {"cpu[0-9]*"});
    clocks_ = matching(cpus, {"cpufreq", "scaling_cur_freq"});
    throttle_counts_ = matching(cpus, {"thermal_throttle", "*_throttle_count"});

    Paths chips = matching({sysfs / "class/hwmon"}, {"*"});
    const std::set<std::string> drivers = {"coretemp", "k10temp", "zenpower", "cpu_thermal"};
    std::erase_if(
        chips, [&](const fs::path& chip) { return !drivers.contains(read_line(chip / "name")); });
    thermometers_ = matching(chips, {"temp*_input"});

    // The other zones are parts of a package, or hold it.
    Paths zones = matching({sysfs / "class/powercap"}, {"intel-rapl:*"});
    std::erase_if(zones, [](const fs::path& zone) {
      return !read_line(zone / "name").starts_with("package");
    });
    energies_ = matching(zones, {"energy_uj"});
    (*this)();
  }

  Reading operator()() {
    Reading reading;
    reading.megahertz = mean_of(figures_in(clocks_, 1e-3));
    reading.celsius = highest_of(figures_in(thermometers_, 1e-3));
    const double throttlings = sum_of(figures_in(throttle_counts_, 1));
    if (throttlings > std::exchange(throttlings_, throttlings)) reading.throttles = {"heat"};

    // A counter that has wrapped round costs one figure.
    const double joules = sum_of(figures_in(energies_, 1e-6)), now = polybench_wall_seconds();
    if (joules > joules_) reading.watts = (joules - joules_) / (now - time_);
    if (joules > 0) reading.joules = joules;
    joules_ = joules;
    time_ = now;
    return reading;
  }

 private:
  Paths clocks_, throttle_counts_, thermometers_, energies_;
  double throttlings_ = 0, joules_ = 0, time_ = 0;
};

}  // namespace

Sensors sysfs_cpu_sensors(const fs::path& sysfs) { return CpuSensors(sysfs); }

Sensors sysfs_card_sensors(const fs::path& sysfs, const std::string& pci_address) {
  const Paths chips = matching({sysfs / "bus/pci/devices" / pci_address / "hwmon"}, {"*"});
  return
      [clocks = matching(chips, {"freq1_input"}), thermometers = matching(chips, {"temp1_input"}),
       powers = matching(chips, {"power1_@(average|input)"})] {
        Reading reading;
        reading.megahertz = mean_of(figures_in(clocks, 1e-6));
        reading.celsius = highest_of(figures_in(thermometers, 1e-3));
        reading.watts = mean_of(figures_in(powers, 1e-6));
        return reading;
      };
}

}  // namespace polybench
