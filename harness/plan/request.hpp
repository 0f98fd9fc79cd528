#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/catalog/module_builder.hpp"
#include "harness/measure/method.hpp"

namespace polybench {

/// What the user asked of `run` or `check`, in the user's own spelling. Empty means the default.
struct Request {
  bool check_only = false;
  std::vector<std::string> kernels, variants, own_files, datasets, sizes, types, knobs, macros;
  std::vector<int> threads, ranks;
  /// Shell text that starts ranks.
  std::string launcher;
  std::uint64_t seed = 1;
  /// Both 0 for the whole sweep.
  int shard = 0, shards = 0;
  std::vector<std::string> references;
  std::string baseline, device;
  Method method;
  double timeout_seconds = 0;
  bool in_process = false, uses_tuning = true;
  std::string save_folder;
  Compilers compilers;

  bool names_variants() const { return !variants.empty() || !own_files.empty(); }
  bool has_sizes() const { return !datasets.empty() || !sizes.empty(); }
  bool wants_awkward_sizes() const { return check_only && !has_sizes(); }
};

}  // namespace polybench
