#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "harness/support/descriptor.hpp"

namespace polybench {

/// A pipe whose read end never blocks.
struct Pipe {
  Descriptor read_end, write_end;

  Pipe();
  /// Appends some of what is waiting, and says whether there was any.
  bool read_into(std::string& text) const;
};

/// A child process that dies with this object, and with this process however it ends.
class Process {
 public:
  struct Options {
    /// The descriptors that the child shares.
    std::vector<int> inherited = {};
    /// Takes its standard output, if that is to be kept apart.
    const Pipe* replies = nullptr;
    /// It is asked to end before it is killed, so that it can end its own children.
    bool has_children = false;
  };

  /// The child reads `input`.
  Process(const std::vector<std::string>& command, const std::string& input,
          const Options& options);
  Process(const Process&) = delete;
  ~Process();

  /// Its standard output and standard error together.
  const Pipe& output() const { return output_; }

  /// Sleeps until there is output, `also` can be read or the process ends; or a while in any case.
  void wait_for_news(const Pipe* also = nullptr) const;

  /// Its wait status, once it has ended.
  std::optional<int> status();

 private:
  Pipe output_;
  bool has_children_;
  pid_t id_ = -1;
  std::optional<int> status_;
};

struct Finished {
  bool succeeded;
  std::string output;
};

Finished run_to_end(const std::vector<std::string>& command, const std::string& input = "");

}  // namespace polybench
