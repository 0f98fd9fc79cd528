#pragma once

#include <stdexcept>

namespace polybench {

/// Bad usage or input. The program prints the text and exits with status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace polybench
