// What a burn has seen.
#pragma once

#include "harness/measure/soak.hpp"
#include "harness/sensors/sensors.hpp"

namespace polybench {

/// One stretch of one load.
struct BurnPoint {
  /// At its end, since the burn began.
  double seconds;
  std::string load;
  Stretch stretch;
  double operations_per_second;
  /// The last of the stretch, with the throttles of all.
  Reading reading;
};

struct DeviceRecord {
  std::string name;
  double tested_bytes = 0;
  std::vector<BurnPoint> points = {};
  std::string fault = {};
};

struct BurnRecord {
  Machine machine;
  std::vector<DeviceRecord> devices;
  /// Why it stopped before its time, if it did.
  std::string cut_short;
};

}  // namespace polybench
