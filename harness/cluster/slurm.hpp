// Job arrays, through Slurm's own commands.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace polybench {

struct ArrayJob {
  /// Lines for sbatch, as `sbatch_option` makes them or as the user wrote them. Later ones win.
  std::vector<std::string> options;
  std::vector<int> tasks;
  /// Each task appends to NUMBER.log there.
  std::filesystem::path log_folder;
  /// Shell text, in which `$task` is the task's number. It runs in the current folder.
  std::string command;

  std::string script() const;
};

std::string sbatch_option(const std::string& name, const std::string& value);
std::string shell_word(const std::string& text);

/// Throws `Unavailable` without Slurm's commands.
void require_slurm();

// Each throws with sbatch's own words if it refuses.
void require_acceptable(const std::string& script);
/// Gives the job's id.
std::string submit_script(const std::string& script);

struct QueuedTasks {
  int running = 0, waiting = 0;
  /// Slurm's reason for those that wait.
  std::string reason;

  int count() const { return running + waiting; }
};

/// Throws if Slurm does not answer.
QueuedTasks queued_tasks(const std::string& job);

}  // namespace polybench
