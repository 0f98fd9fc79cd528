#include "harness/worker/supervisor.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>
#include <filesystem>

#include "harness/measure/watchdog.hpp"
#include "harness/support/process.hpp"
#include "harness/worker/rank.hpp"
#include "harness/worker/rank_launcher.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr std::size_t most_printed_bytes = 4096;
// Time for a worker that has replied to end by itself, so that tools attached to it can report.
constexpr double seconds_to_end = 10;

std::string cause_of_signal(int number, const Task& task) {
  if (number == Watchdog::signal)
    return fmt::format("timed out: one run took over {:.3g} s (--timeout sets the limit)",
                       task.timeout_seconds);
  if (number == SIGKILL) return "killed: it ran out of memory, or ignored its timeout";
  return fmt::format("crashed: {}", strsignal(number));
}

std::string cause_of_death(int status, const Task& task) {
  if (!WIFEXITED(status)) return cause_of_signal(WTERMSIG(status), task);
  const int code = WEXITSTATUS(status);
  if (task.ranks == 0) return fmt::format("it called exit({}) before it had finished", code);
  // Launchers pass a rank's signal on as shells do.
  if (code > 128 && code < 128 + NSIG) return cause_of_signal(code - 128, task);
  return fmt::format("its ranks or their launcher ended with status {} before they had finished",
                     code);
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
  explicit Supervisor(const Job& job) : job_(job), worker_(command(), encode(job), options()) {
    channel_.write_end = Descriptor();
  }

  std::vector<Reply> run(const Onlooker& onlooker) {
    std::optional<int> status;
    while (!status && !all_replied()) {
      worker_.wait_for_news(&channel_);
      status = worker_.status();
      take_output();
      take_replies();
      if (!onlooker(replies_)) return replies_;
    }
    if (status && !all_replied())
      add({Outcome::of(Status::failed, cause_of_death(*status, job_.tasks[replies_.size()])), {}});
    onlooker(replies_);

    const double deadline = polybench_wall_seconds() + seconds_to_end;
    while (!worker_.status() && polybench_wall_seconds() < deadline) {
      worker_.wait_for_news();
      take_output();
    }
    replies_.back().outcome.printed += printed_;
    return replies_;
  }

 private:
  int ranks() const { return job_.tasks.front().ranks; }

  std::vector<std::string> command() const {
    const std::string program = std::filesystem::read_symlink("/proc/self/exe");
    if (ranks() == 0) return {program, "worker", std::to_string(channel_.write_end.number())};
    return launch_command(job_.launcher, ranks(), {program, "rank", job_.backend_module});
  }

  Process::Options options() const {
    if (ranks() > 0) return {.replies = &channel_, .has_children = true};
    std::vector<int> descriptors = descriptors_of(job_);
    descriptors.push_back(channel_.write_end.number());
    return {descriptors};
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
      std::string_view line(received_.data(), end);
      if (ranks() > 0) {
        const std::size_t mark = line.find(reply_mark);
        if (mark == std::string::npos) {
          printed_.append(line) += '\n';
          continue;
        }
        line.remove_prefix(mark + reply_mark.size());
      }
      try {
        add(decode_reply(std::string(line)));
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
  return Supervisor(job).run([](const auto&) { return true; });
}

void supervise(const Job& job, const Onlooker& onlooker) { Supervisor(job).run(onlooker); }

}  // namespace polybench
