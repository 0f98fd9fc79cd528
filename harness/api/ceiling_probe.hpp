// Workloads that drive a back end's device to its limits. The harness times them, and keeps the
// best rate of each kind. They live in BACKEND/ceilings.cpp or BACKEND/ceilings.cu.
#pragma once

#include <vector>

#include "harness/api/backend.hpp"
#include "harness/api/element_type.hpp"

namespace polybench {

struct CeilingProbe {
  /// Set by the harness, and started.
  Backend* backend = nullptr;

  /// Each reads a block of non-zero words, and gives the number of bytes that it read.
  std::vector<double (*)(Block words)> reads;

  struct Arithmetic {
    ElementType type;
    /// Works in registers for a time that grows with `rounds`, and gives the number of operations.
    /// A multiply-add is two of them, and so is an add-then-min. It may write to `sink`.
    double (*run)(Block sink, int rounds);
    /// These come after the others of their type.
    bool on_tensor_cores = false;
  };
  std::vector<Arithmetic> arithmetic;

  /// Starts the device's threads and gives them nothing to do.
  void (*empty_run)() = nullptr;
};

/// What a probe's module exports, under the name `polybench_ceiling_probe`.
using CeilingProbeEntry = void(CeilingProbe& probe);

}  // namespace polybench
