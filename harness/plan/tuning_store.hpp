// The knobs that `polybench tune` found, in the user's cache folder. Each entry is a file that is
// replaced whole, so a kill or a second tuner cannot damage it.
#pragma once

#include "harness/plan/plan.hpp"

namespace polybench {

class TuningEntry {
 public:
  /// For this variant and team on the batch's one case, and on cases of about its size.
  TuningEntry(const Batch& batch, const Variant& variant, int threads, const Device& device);

  /// Empty if there are none. A damaged or stale entry is set aside, with a warning.
  KnobSettings knobs() const;
  void keep(const KnobSettings& knobs, double speedup) const;
  void forget() const;

 private:
  std::string code_digest() const;

  std::map<std::string, std::string> key_;
  std::string driver_;
  std::vector<std::filesystem::path> code_;
  std::filesystem::path file_;
};

/// Throws if the environment names no cache folder.
std::filesystem::path tuning_folder();

}  // namespace polybench
