#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <exception>

namespace cuda {

/// A failed call of CUDA or one of its libraries. The result is "failed", with this text.
class CallFailed : public std::exception {
 public:
  CallFailed(const char* what_failed, const char* cause) {
    std::snprintf(text_, sizeof text_, "%s: %s", what_failed, cause);
  }
  const char* what() const noexcept override { return text_; }

 private:
  char text_[256];
};

inline void check(cudaError_t status, const char* what_failed = "CUDA") {
  if (status != cudaSuccess) throw CallFailed(what_failed, cudaGetErrorString(status));
}

}  // namespace cuda
