// Joins results files, and tells what the shards among them lack.
#pragma once

#include "harness/results/read_back.hpp"

namespace polybench {

struct Merged {
  /// Its machine is that of the first file with results. Results of others carry their own.
  Report report;
  /// The JSON of each result, as it was read.
  std::vector<std::string> records;
  /// A line for each gap.
  std::vector<std::string> missing;
};

/// Of a result that several files have, the last file's stands.
Merged merge_files(const std::vector<std::filesystem::path>& files);

}  // namespace polybench
