#include "harness/cluster/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/api/backend.hpp"
#include "harness/catalog/user_flags.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

bool needs_no_quotes(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_word_character(c) || std::strchr("-+=.,/:%@", c) != nullptr;
  });
}

/// "1-3,7"
std::string ranges_text(const std::vector<int>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1)
      last++;
    ranges.push_back(std::to_string(numbers[first]) +
                     (last > first ? fmt::format("-{}", numbers[last]) : ""));
  }
  return join(ranges, ",");
}

[[noreturn]] void refuse(const Finished& sbatch) {
  throw UsageError("Slurm did not take the job:\n" + trimmed(sbatch.output));
}

}  // namespace

std::string shell_word(const std::string& text) {
  return needs_no_quotes(text) ? text : shell_quoted(text);
}

std::string sbatch_option(const std::string& name, const std::string& value) {
  if (needs_no_quotes(value)) return name + "=" + value;
  return name + "=\"" + replaced(replaced(value, "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::string ArrayJob::script() const {
  const std::string logs = std::filesystem::absolute(log_folder);
  // It would turn the whole pattern off.
  if (logs.find('\\') != std::string::npos)
    throw UsageError("Slurm cannot keep its logs in a folder whose path has a backslash");

  std::vector<std::string> lines = {
      "--job-name=polybench", "--requeue", "--open-mode=append",
      sbatch_option("--output", replaced(logs, "%", "%%") + "/%a.log")};
  lines.insert(lines.end(), options.begin(), options.end());
  lines.push_back("--array=" + ranges_text(tasks));
  std::string text = "#!/bin/sh\n";
  for (const std::string& line : lines) {
    if (line.find_first_of("\r\n") != std::string::npos)
      throw UsageError("an option for sbatch, or the folder of its logs, has a line break");
    text += "#SBATCH " + line + "\n";
  }
  return text + fmt::format("task=$SLURM_ARRAY_TASK_ID\ncd {} || exit\nexec {}\n",
                            shell_word(std::filesystem::current_path()), command);
}

void require_slurm() {
  if (!run_to_end({"sh", "-c", "command -v sbatch && command -v squeue"}).succeeded)
    throw Unavailable(
        "sbatch was not found: submit needs Slurm; for another scheduler use run --shard");
}

void require_acceptable(const std::string& script) {
  if (const Finished sbatch = run_to_end({"sbatch", "--test-only"}, script); !sbatch.succeeded)
    refuse(sbatch);
}

std::string submit_script(const std::string& script) {
  const Finished sbatch = run_to_end({"sbatch", "--parsable"}, script);
  // A site's notices can stand before and after the line "ID" or "ID;CLUSTER".
  for (const std::string& line : split(sbatch.output, '\n'))
    if (const std::string id = line.substr(0, line.find(';'));
        sbatch.succeeded && !id.empty() && id.find_first_not_of("0123456789") == std::string::npos)
      return id;
  refuse(sbatch);
}

QueuedTasks queued_tasks(const std::string& job) {
  // Asking for the job by its id would fail once Slurm has forgotten it.
  const Finished squeue =
      run_to_end({"env", "-u", "SQUEUE_STATES", "-u", "SQUEUE_PARTITION", "squeue", "--me", "--all",
                  "--array", "--noheader", "--format=%F|%T|%r"});
  if (!squeue.succeeded) throw std::runtime_error("squeue failed: " + trimmed(squeue.output));
  QueuedTasks tasks;
  for (const std::string& line : split(squeue.output, '\n')) {
    const std::vector<std::string> fields = split(line, '|');
    if (fields.size() < 3 || fields[0] != job) continue;
    const bool waits = fields[1] == "PENDING";
    (waits ? tasks.waiting : tasks.running)++;
    if (waits && fields[2] != "None") tasks.reason = fields[2];
  }
  return tasks;
}

}  // namespace polybench
