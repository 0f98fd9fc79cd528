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
  /// The child reads `input` and shares the descriptors in `inherited`.
  Process(const std::vector<std::string>& command, const std::string& input,
          const std::vector<int>& inherited = {});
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
  pid_t id_ = -1;
  std::optional<int> status_;
};

struct Finished {
  bool succeeded;
  std::string output;
};

Finished run_to_end(const std::vector<std::string>& command);

}  // namespace polybench
