#include "harness/run/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "harness/results/columns.hpp"

namespace polybench {

Progress::Progress(std::size_t steps) : shown_(isatty(STDERR_FILENO) != 0), steps_(steps) {}

Progress::~Progress() {
  if (shown_) std::fputs("\r\033[K", stderr);
}

void Progress::begin_step(const std::string& label) {
  constexpr std::size_t width = 20;
  const std::string done(width * begun_++ / steps_, '#');
  if (shown_)
    fmt::print(stderr, "\r\033[K[{:<{}}] {}/{} {:.44}", done, width, begun_, steps_,
               printable(label));
}

}  // namespace polybench
