#include "harness/cluster/submission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <thread>

#include "harness/plan/shards.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

constexpr int usual_tasks = 16;

/// Changes whenever a finished part could have become stale.
std::string setup_digest(const std::vector<Batch>& batches,
                         const std::vector<std::string>& arguments) {
  std::set<fs::path> code = {Folders::of_this_program().program()};
  for (const Batch& batch : batches) {
    code.insert(batch.kernel.problem_module());
    for (const Variant& variant : batch.variants)
      code.insert(variant.built_per_case() ? variant.source : variant.module);
  }
  std::string facts = join(arguments, "\n");
  for (const fs::path& file : code)
    facts += digest_text(read_file(file));
  return digest_text(facts);
}

/// Nodes, CPUs and memory for the largest team.
std::vector<std::string> resource_options(const Request& request, const SlurmWishes& wishes) {
  const auto most = [](const std::vector<int>& counts) {
    return counts.empty() ? 1 : std::ranges::max(counts);
  };
  const int ranks = most(request.ranks), threads = most(request.threads);
  std::vector<std::string> options = {fmt::format("--ntasks={}", ranks)};
  if (threads > 1 && (wishes.shares_nodes || ranks > 1))
    options.push_back(fmt::format("--cpus-per-task={}", threads));
  if (wishes.shares_nodes) return options;
  options.emplace_back("--exclusive");
  // That gives all of a node's CPUs, but not its memory. Slurm takes only one kind of --mem.
  const auto names_memory = [](const std::string& option) {
    return option.find("--mem-per-") != std::string::npos ||
           option.find("--mem=") != std::string::npos || option.find("--mem ") != std::string::npos;
  };
  if (std::ranges::none_of(wishes.options, names_memory)) options.emplace_back("--mem=0");
  return options;
}

std::string task_command(const std::vector<std::string>& arguments, const PartsFolder& folder,
                         int shards) {
  std::string command = shell_word(Folders::of_this_program().program()) + " run";
  for (const std::string& argument : arguments)
    command += " " + shell_word(argument);
  return command + fmt::format(" \\\n  --shard=\"$task/{}\" --output={}/\"$task.json\" --resume",
                               shards, shell_word(folder.path()));
}

}  // namespace

Submission::Submission(const Request& request, const std::vector<std::string>& arguments,
                       const SlurmWishes& wishes, const PartsFolder& folder, bool starts_anew)
    : folder_(folder), starts_anew_(starts_anew) {
  const std::vector<Batch> batches = outline_sweep(request);
  const PartsFolder::Submission last =
      starts_anew ? PartsFolder::Submission() : folder.last_submission();
  note_.tasks = std::min<std::size_t>(wishes.tasks > 0 ? wishes.tasks
                                      : last.tasks > 0 ? last.tasks
                                                       : usual_tasks,
                                      batches.size());
  shards_ = describe_shards(batches, request.seed, note_.tasks);
  note_.sweep = shards_.front().sweep;
  note_.setup = setup_digest(batches, arguments);
  if (last.tasks > 0 && last.sweep != note_.sweep)
    throw UsageError(
        fmt::format("'{}' holds other cases, or another number of tasks: choose another "
                    "--output, or add --overwrite",
                    folder.path().string()));

  job_.options = resource_options(request, wishes);
  job_.options.insert(job_.options.end(), wishes.options.begin(), wishes.options.end());
  job_.log_folder = folder.path();
  job_.command = task_command(arguments, folder, note_.tasks);
  for (int number = 1; number <= note_.tasks; number++)
    if (last.setup != note_.setup || !folder.is_finished(number)) job_.tasks.push_back(number);
}

std::string Submission::send() {
  const std::string script = job_.script();
  require_acceptable(script);
  if (starts_anew_) folder_.clear();
  for (const int number : job_.tasks)
    folder_.expect(shards_[number - 1]);
  folder_.note(note_);
  note_.job = submit_script(script);
  folder_.note(note_);
  return note_.job;
}

void wait_for_job(const std::string& job, int shards) {
  std::string told;
  // Ever more slowly, since a cluster's controller serves many users.
  for (double pause = 0.5;; pause = std::min(1.2 * pause, 30.0)) {
    std::string news;
    try {
      const QueuedTasks tasks = queued_tasks(job);
      if (tasks.count() == 0) return;
      news = fmt::format("{} of {} tasks ended, {} running, {} waiting{}", shards - tasks.count(),
                         shards, tasks.running, tasks.waiting,
                         tasks.reason.empty() ? "" : " (" + tasks.reason + ")");
    } catch (const std::runtime_error& silence) {
      news = std::string(silence.what()) + "; still waiting";
    }
    if (news != told) warn(printable(told = news));
    std::this_thread::sleep_for(std::chrono::duration<double>(pause));
  }
}

}  // namespace polybench
