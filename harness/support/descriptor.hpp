#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace polybench {

/// Passes on the result of a system call, or throws if it is negative.
template <class Result> Result or_throw(Result result, const char* what_failed) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what_failed);
  return result;
}

/// An open file descriptor, closed with the object.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

 private:
  int number_;
};

}  // namespace polybench
