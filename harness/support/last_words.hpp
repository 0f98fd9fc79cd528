#pragma once

#include <functional>
#include <thread>

namespace polybench {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP first call `speak` and then end the process as usual.
/// `speak` has a thread of its own, so it is heard even while a variant hangs in this process.
class LastWords {
 public:
  explicit LastWords(std::function<void()> speak);
  LastWords(const LastWords&) = delete;
  ~LastWords();

  /// Does `work` at a time when `speak` does not run. Once a signal has come it never returns: what
  /// happens from then on, such as the death of a worker, is the signal's doing.
  void unless_interrupted(const std::function<void()>& work) const;

 private:
  std::thread speaker_;
};

}  // namespace polybench
