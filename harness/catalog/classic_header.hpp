// The facts that the harness takes from a classic program's header.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/api/problem.hpp"

namespace polybench {

inline constexpr std::array dataset_names = {"MINI",  "SMALL",      "MEDIUM",
                                             "LARGE", "EXTRALARGE", "HUGE"};

struct ClassicHeader {
  ElementType default_type = ElementType::float64;
  /// In the order of `dataset_names`.
  std::array<Sizes, dataset_names.size()> datasets;

  const Sizes& sizes_of(const std::string& dataset) const;
  /// Empty if no dataset has these sizes.
  std::string dataset_of(const Sizes& sizes) const;
  std::vector<std::string> size_names() const;
};

ClassicHeader read_classic_header(const std::filesystem::path& file);

}  // namespace polybench
