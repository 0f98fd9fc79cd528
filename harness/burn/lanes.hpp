// Which variants keep which device busy.
#pragma once

#include "harness/run/references.hpp"

namespace polybench {

struct Load {
  /// "gemm, double, LARGE, openmp"
  std::string name;
  double operations;
  /// Of one task, which is to be repeated.
  Job job;
};

/// One piece of hardware, whose loads take turns.
struct Lane {
  Device device;
  std::vector<Load> loads = {};
};

class Lanes {
 public:
  /// Throws `UsageError` if a user's file does not compile, and `NoReference`.
  Lanes(const Request& request, Devices& devices);

  const std::vector<Lane>& all() const { return lanes_; }

 private:
  void add(const Batch& batch, const Variant& variant, const Devices::Found& found);
  void require_room() const;

  const Request& request_;
  Devices& devices_;
  Plan plan_;
  Launcher launcher_;
  std::map<const Batch*, References> references_;
  std::vector<Lane> lanes_;
};

}  // namespace polybench
