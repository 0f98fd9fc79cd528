#include "harness/worker/supervisor.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstring>
#include <filesystem>

#include "harness/measure/watchdog.hpp"
#include "harness/support/process.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr std::size_t most_printed_bytes = 4096;
// Time for a worker that has replied to end by itself, so that tools attached to it can report.
constexpr double seconds_to_end = 10;

std::string cause_of_death(int status, const Task& task) {
  if (WIFEXITED(status))
    return fmt::format("it called exit({}) before it had finished", WEXITSTATUS(status));
  if (WTERMSIG(status) == Watchdog::signal)
    return fmt::format("timed out: one run took over {:.3g} s (--timeout sets the limit)",
                       task.timeout_seconds);
  if (WTERMSIG(status) == SIGKILL) return "killed: it ran out of memory, or ignored its timeout";
  return fmt::format("crashed: {}", strsignal(WTERMSIG(status)));
}

std::vector<int> descriptors_of(const Job& job) {
  std::vector<int> descriptors;
  for (const Task& task : job.tasks) {
    descriptors.push_back(task.subject.store);
    if (task.gate) descriptors.push_back(task.gate->store);
  }
  return descriptors;
}

class Supervisor {
 public:
  explicit Supervisor(const Job& job) : job_(job), worker_(command(), encode(job), inherited()) {
    channel_.write_end = Descriptor();
  }

  std::vector<Reply> run() {
    std::optional<int> status;
    while (!status && !all_replied()) {
      worker_.wait_for_news(&channel_);
      status = worker_.status();
      take_output();
      take_replies();
    }
    if (status && !all_replied())
      add({Outcome::of(Status::failed, cause_of_death(*status, job_.tasks[replies_.size()])), {}});

    const double deadline = polybench_wall_seconds() + seconds_to_end;
    while (!worker_.status() && polybench_wall_seconds() < deadline) {
      worker_.wait_for_news();
      take_output();
    }
    replies_.back().outcome.printed += printed_;
    return replies_;
  }

 private:
  std::vector<std::string> command() const {
    return {std::filesystem::read_symlink("/proc/self/exe"), "worker",
            std::to_string(channel_.write_end.number())};
  }

  std::vector<int> inherited() const {
    std::vector<int> descriptors = descriptors_of(job_);
    descriptors.push_back(channel_.write_end.number());
    return descriptors;
  }

  bool all_replied() const {
    return replies_.size() == job_.tasks.size() ||
           (!replies_.empty() && ends_job(replies_.back().outcome));
  }

  void take_output() {
    worker_.output().read_into(printed_);
    if (printed_.size() > most_printed_bytes)
      printed_.replace(most_printed_bytes, std::string::npos, "\n[and more]\n");
  }

  void take_replies() {
    while (channel_.read_into(received_)) {
    }
    for (std::size_t end = 0; !all_replied() && (end = received_.find('\n')) != std::string::npos;
         received_.erase(0, end + 1)) {
      take_output();
      try {
        add(decode_reply(received_.substr(0, end)));
      } catch (const std::exception&) {
        add({Outcome::of(Status::failed, "it wrote to a descriptor that is not its own"), {}});
      }
    }
  }

  void add(Reply reply) {
    reply.outcome.printed = std::exchange(printed_, "");
    replies_.push_back(std::move(reply));
  }

  const Job& job_;
  Pipe channel_;
  Process worker_;
  std::string printed_, received_;
  std::vector<Reply> replies_;
};

}  // namespace

std::vector<Reply> supervise(const Job& job) {
  if (job.tasks.empty()) return {};
  return Supervisor(job).run();
}

}  // namespace polybench
