#include "harness/support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "harness/support/files.hpp"

namespace polybench {

Pipe::Pipe() {
  int ends[2];
  or_throw(pipe2(ends, O_CLOEXEC), "pipe");
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
  or_throw(fcntl(ends[0], F_SETFL, O_NONBLOCK), "fcntl");
}

bool Pipe::read_into(std::string& text) const {
  char buffer[65536];
  const ssize_t count = read(read_end.number(), buffer, sizeof buffer);
  if (count > 0) text.append(buffer, count);
  return count > 0;
}

Process::Process(const std::vector<std::string>& command, const std::string& input,
                 const Options& options)
    : has_children_(options.has_children) {
  const Descriptor input_file(or_throw(memfd_create("input", MFD_CLOEXEC), "memfd_create"));
  write_all(input_file.number(), input);
  lseek(input_file.number(), 0, SEEK_SET);

  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); i++)
    arguments[i] = const_cast<char*>(command[i].c_str());

  const pid_t parent = getpid();
  id_ = or_throw(fork(), "fork");
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, has_children_ ? SIGTERM : SIGKILL);
    if (getppid() != parent) _exit(127);
    dup2(input_file.number(), STDIN_FILENO);
    dup2((options.replies ? *options.replies : output_).write_end.number(), STDOUT_FILENO);
    dup2(output_.write_end.number(), STDERR_FILENO);
    for (const int descriptor : options.inherited)
      fcntl(descriptor, F_SETFD, 0);
    execvp(arguments[0], arguments.data());
    std::perror(arguments[0]);
    _exit(127);
  }
  output_.write_end = Descriptor();
}

Process::~Process() {
  if (has_children_ && !status_) {
    kill(id_, SIGTERM);
    for (int waited = 0; waited < 500 && !status(); waited++)
      usleep(10'000);
  }
  if (status_) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::wait_for_news(const Pipe* also) const {
  // The end of the process shows as the end of its output, unless a child of its own holds that
  // open.
  pollfd sources[] = {{output_.read_end.number(), POLLIN, 0},
                      {also ? also->read_end.number() : -1, POLLIN, 0}};
  poll(sources, 2, 500);
  // Output can also be closed long before the end. Do not spin then.
  if (sources[0].revents == POLLHUP) poll(&sources[1], 1, 1);
}

std::optional<int> Process::status() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) status_ = status;
  return status_;
}

Finished run_to_end(const std::vector<std::string>& command, const std::string& input) {
  Process process(command, input, {});
  std::string output;
  for (;;) {
    const std::optional<int> status = process.status();
    while (process.output().read_into(output)) {
    }
    if (status) return {*status == 0, output};
    process.wait_for_news();
  }
}

}  // namespace polybench
