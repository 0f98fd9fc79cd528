#pragma once

#include <string>

namespace polybench {

/// A bar on standard error, shown only on a terminal and gone at the end.
class Progress {
 public:
  explicit Progress(std::size_t steps);
  Progress(const Progress&) = delete;
  ~Progress();

  void begin_step(const std::string& label);

 private:
  bool shown_;
  std::size_t steps_, begun_ = 0;
};

}  // namespace polybench
