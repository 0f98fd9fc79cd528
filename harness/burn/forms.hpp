#pragma once

#include "harness/burn/record.hpp"

namespace polybench {

std::string burn_json(const BurnRecord& burn);
std::string burn_table(const BurnRecord& burn);

}  // namespace polybench
