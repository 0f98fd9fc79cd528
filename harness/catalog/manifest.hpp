#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/api/element_type.hpp"

namespace polybench {

struct Manifest {
  std::string backend;
  unsigned types = 0;
  bool classic = false;
  /// It takes arrays in the host's memory, though it computes on its back end's device.
  bool keeps_host_arrays = false;

  struct Offload {
    std::string model;
    /// Empty if it is compiled for a GPU. Otherwise it can be checked, but not timed.
    std::string why_on_host;
    /// On the host, whether its regions work on copies of the arrays, as they would on a GPU.
    bool copies_on_host = false;
  };
  std::optional<Offload> offload = {};

  bool offloads_to_gpu() const { return offload && offload->why_on_host.empty(); }
  bool offloads_to_host() const { return offload && !offloads_to_gpu(); }
  bool serves(ElementType type) const { return (types & static_cast<unsigned>(type)) != 0; }
};

/// Reads what a variant's module says of itself, without loading it. Throws if it says nothing.
Manifest read_manifest(const std::filesystem::path& module);

}  // namespace polybench
