#pragma once

#include "cuda/error.cuh"

namespace cuda {

/// A table that depends on the sizes alone, such as a schedule, in device memory. Make it with
/// `Context::once` from a function that returns a std::vector.
template <class Entry> class DeviceTable {
 public:
  template <class Make> explicit DeviceTable(Make make) {
    const auto entries = make();
    size_ = entries.size();
    check(cudaMalloc(&data_, size_ * sizeof(Entry)));
    check(cudaMemcpy(data_, entries.data(), size_ * sizeof(Entry), cudaMemcpyHostToDevice));
  }
  DeviceTable(const DeviceTable&) = delete;
  ~DeviceTable() { cudaFree(data_); }

  const Entry* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  Entry* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace cuda
