#pragma once

#include <map>
#include <string>

#include "harness/worker/job.hpp"

namespace polybench {

/// The back ends' devices. Each is looked for once, in a worker, when it is first needed.
class Devices {
 public:
  struct Found {
    Device device;
    /// Empty if the back end can run here.
    std::string why_missing;
  };

  const Found& of(const std::string& backend);

  /// Those found so far that are not the host.
  std::map<std::string, Device> accelerators() const;

 private:
  std::map<std::string, Found> found_;
};

}  // namespace polybench
