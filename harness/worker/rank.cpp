#include "harness/worker/rank.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include <iostream>

#include "harness/measure/watchdog.hpp"
#include "harness/support/files.hpp"
#include "harness/support/host.hpp"
#include "harness/support/module.hpp"
#include "harness/worker/procedure.hpp"

namespace polybench {
namespace {

// For all ranks to start, or to end. One that has died must not keep the others waiting for ever.
constexpr double meeting_seconds = 120;

class Rank {
 public:
  Rank(Backend& backend, int reply_descriptor)
      : backend_(backend), reply_descriptor_(reply_descriptor), ranks_(join()) {}

  void do_job() {
    for (const Task& task : job_.tasks) {
      const Outcome outcome = attempt(task);
      if (ranks_.rank() == 0) send(outcome);
      if (ends_job(outcome)) return;
    }
  }

 private:
  Ranks& join() {
    const Watchdog watchdog(meeting_seconds);
    Ranks& ranks = backend_.join_ranks(cache_folder());
    std::string line;
    if (ranks.rank() == 0) std::getline(std::cin, line);
    line = ranks.first_text(line);
    if (line.empty()) abandon("the launcher did not join the ranks into one MPI job");
    job_ = decode_job(line);
    if (const int wanted = job_.tasks.front().ranks; ranks.count() != wanted)
      abandon(fmt::format("the launcher started an MPI job of {}, not of {} ranks", ranks.count(),
                          wanted));
    return ranks;
  }

  Outcome attempt(const Task& task) {
    try {
      start(task);
      return perform(task, [&](const StoredCase& subject, const KnobSettings& knobs, Goal goal) {
        return TiledTrial({backend_, ranks_,
                           Module(job_.problem_module).get<const KernelModule>("polybench_kernel"),
                           Module(task.variant_module).get<VariantEntry>("polybench_variant"),
                           goal == Goal::measure ? job_.method : job_.method.without_instruments(),
                           task.threads, knobs, task.timeout_seconds, subject.sizes, subject.type,
                           task.seed});
      });
    } catch (const Unavailable& obstacle) {
      return Outcome::of(Status::skipped, obstacle.what());
    } catch (const std::exception& error) {
      abandon(fmt::format("rank {}: {}", ranks_.rank(), error.what()));
    }
  }

  void start(const Task& task) {
    const Watchdog watchdog(meeting_seconds);
    backend_.start(task.threads);
  }

  void send(const Outcome& outcome) const {
    write_all(reply_descriptor_, std::string(reply_mark) + encode(Reply{outcome, {}}));
  }

  /// The other ranks may know nothing of it. The launcher ends them.
  [[noreturn]] void abandon(const std::string& reason) const {
    send(Outcome::of(Status::failed, reason));
    _exit(1);
  }

  Backend& backend_;
  int reply_descriptor_;
  Job job_;
  Ranks& ranks_;
};

}  // namespace

int rank_main(const std::string& backend_module) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int reply_descriptor = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IONBF, 0);

  std::unique_ptr<Backend> backend(
      Module(backend_module, RTLD_NOW | RTLD_GLOBAL).get<BackendEntry>("polybench_backend")());
  Rank(*backend, reply_descriptor).do_job();
  const Watchdog watchdog(meeting_seconds);
  backend.reset();
  return 0;
}

}  // namespace polybench
