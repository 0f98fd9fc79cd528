// Sends the unfinished shards of a sweep to Slurm.
#pragma once

#include "harness/cluster/parts_folder.hpp"
#include "harness/cluster/slurm.hpp"
#include "harness/plan/plan.hpp"

namespace polybench {

struct SlurmWishes {
  /// 0 for those of the last submission, or the default.
  int tasks = 0;
  bool shares_nodes = false;
  /// Lines for sbatch.
  std::vector<std::string> options;
};

class Submission {
 public:
  /// Changes nothing yet. `arguments` say the same as `request` to `polybench run`. With
  /// `starts_anew` the folder's results do not count.
  Submission(const Request& request, const std::vector<std::string>& arguments,
             const SlurmWishes& wishes, const PartsFolder& folder, bool starts_anew);

  /// It has no tasks if all is done.
  const ArrayJob& job() const { return job_; }
  int shards() const { return note_.tasks; }

  /// Whether that one was for the same cases, code and options.
  bool is_like(const PartsFolder::Submission& other) const {
    return !starts_anew_ && other.setup == note_.setup;
  }

  /// Gives the job's id.
  std::string send();

 private:
  const PartsFolder& folder_;
  bool starts_anew_;
  std::vector<Shard> shards_;
  PartsFolder::Submission note_;
  ArrayJob job_;
};

/// Tells each change on standard error, and returns when the job has left the queue.
void wait_for_job(const std::string& job, int shards);

}  // namespace polybench
