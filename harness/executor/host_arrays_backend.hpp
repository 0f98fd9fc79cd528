#pragma once

#include <memory>
#include <utility>

#include "harness/api/backend.hpp"

namespace polybench {

/// For code that takes arrays in the host's memory and copies them to a device itself. The arrays
/// are the host back end's, and a run ends when the device is idle too.
class HostArraysBackend final : public Backend {
 public:
  HostArraysBackend(std::unique_ptr<Backend> host, std::unique_ptr<Backend> device)
      : host_(std::move(host)), device_(std::move(device)) {}

  Device device() const override { return device_->device().with_host_arrays(); }
  void choose(int number) override { device_->choose(number); }
  void start(int threads) override {
    host_->start(threads);
    device_->start(threads);
  }

  Block allocate(std::size_t bytes) override { return host_->allocate(bytes); }
  void release(Block block) noexcept override { host_->release(block); }
  void fill(Block block, std::uint64_t pattern) override { host_->fill(block, pattern); }
  void upload(Block to, const std::byte* from) override { host_->upload(to, from); }
  void download(std::byte* to, Block from) override { host_->download(to, from); }
  void copy(Block to, Block from) override { host_->copy(to, from); }
  std::vector<std::uint64_t> checksums(std::span<const Block> blocks) override {
    return host_->checksums(blocks);
  }
  void toggle_mask(Block block, std::uint64_t key) override { host_->toggle_mask(block, key); }
  void flush(std::span<const Block> blocks) override { host_->flush(blocks); }
  void wake(std::span<const Block> blocks) override { host_->wake(blocks); }
  // Such programs often launch an empty grid at the end of a loop, and never look at the error. It
  // is only their result that counts. A fault inside a kernel fails the second call too.
  void finish() override {
    try {
      device_->finish();
    } catch (const std::exception& error) {
      device_->finish();
      if (!std::exchange(has_warned_, true))
        std::printf("polybench: %s. The program did not look at that error.\n", error.what());
    }
  }

 private:
  std::unique_ptr<Backend> host_, device_;
  bool has_warned_ = false;
};

}  // namespace polybench
