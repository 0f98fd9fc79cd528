// Makes a batch's inputs, and the outputs that its variants are held against.
#pragma once

#include <map>

#include "harness/run/launcher.hpp"
#include "harness/support/descriptor.hpp"

namespace polybench {

/// No reference could be had, so nothing can be checked.
struct NoReference : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A case with its inputs made. The store lives as long as this object.
struct PreparedCase {
  Problem problem;
  Descriptor store;
  StoredCase stored;

  PreparedCase(const Kernel& kernel, ElementType type, const Sizes& sizes, std::uint64_t seed);
};

class References {
 public:
  References(const Batch& batch, std::uint64_t seed, const Launcher& launcher, Devices& devices);

  const PreparedCase& gate() const { return gate_; }
  const std::vector<PreparedCase>& cases() const { return cases_; }

  /// Fills the stores from the best reference that is not `variant` itself, and gives its name.
  std::string provide_for(const Variant& variant);

 private:
  /// Each says why it failed, or nothing.
  std::string fill_from(const Variant& reference);
  std::string run_classic(const std::vector<const PreparedCase*>& cases);

  const Batch& batch_;
  std::uint64_t seed_;
  const Launcher& launcher_;
  Devices& devices_;
  PreparedCase gate_;
  std::vector<PreparedCase> cases_;
  const Variant* current_ = nullptr;
  bool gate_is_ready_ = false;
  std::map<const Variant*, std::string> failures_;
};

/// What `fingerprint` in the kernel's problem.hpp should be, for the classic kernel as it is built.
double compute_fingerprint(const Kernel& kernel, const Launcher& launcher);

}  // namespace polybench
