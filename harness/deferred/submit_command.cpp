#include <fmt/format.h>
#include <unistd.h>

#include "harness/cli/config_file.hpp"
#include "harness/cli/deferred_commands.hpp"
#include "harness/cli/numbers.hpp"
#include "harness/cli/options.hpp"
#include "harness/cluster/submission.hpp"
#include "harness/deferred/merge_command.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

/// The words that would give these options the values that they have, from wherever those came.
std::vector<std::string> arguments_of(const std::vector<CLI::Option*>& options) {
  std::vector<std::string> words;
  for (const CLI::Option* option : options) {
    if (option->empty()) continue;
    const std::string name = option->get_positional() ? "" : "--" + option->get_single_name();
    std::vector<std::string> values = option->results();
    if (option->get_delimiter() == ',') values = {join(values, ",")};
    for (const std::string& value : values)
      if (option->get_expected_min() == 0 && value == "true")
        words.push_back(name);
      else if (!value.empty())
        words.push_back(name.empty() ? value : fmt::format("{}={}", name, value));
  }
  return words;
}

class SubmitCommand {
 public:
  explicit SubmitCommand(CLI::App& command) : command_(command) {
    add_case_options(command, request_);
    add_timing_options(command, request_);
    add_process_options(command, request_);
    of_run_ = command.get_options();

    destination_.add_options_to(command);
    command.get_option("--output")->description("Of the joined results; by default sweep.json");
    command.get_option("--overwrite")->description("Discard the results of earlier submissions");
    command.add_flag("--resume")->description("As always: run only what is missing or stale");
    add_slurm_options();
    config_ = add_config_option(command);
  }

  ExitStatus run() {
    apply_config_file(command_, *config_);
    destination_.chosen_format();
    if (destination_.file.empty()) destination_.file = "sweep.json";
    const PartsFolder folder(destination_.file);
    const PartsFolder::Submission last = folder.last_submission();
    if (last.tasks == 0) destination_.require_fit();
    Submission submission(request_, arguments_of(of_run_), wishes(), folder,
                          destination_.overwrite);
    const ArrayJob& job = submission.job();
    if (job.tasks.empty()) warn("nothing is left to run");
    if (is_dry_run_) {
      if (!job.tasks.empty()) write_all(STDOUT_FILENO, job.script());
      return all_right;
    }

    if (!job.tasks.empty()) {
      require_slurm();
      const std::string id =
          is_queued(last.job) ? go_on_with(last.job, submission.is_like(last)) : submission.send();
      warn(printable(fmt::format("job {} has {} of {} tasks, with their logs in {}", id,
                                 job.tasks.size(), submission.shards(), folder.path().string())));
      if (destination_.overwrite) folder.allow_replacing_output();
      if (!waits_) {
        warn("the same command with --wait joins the results when they are there");
        return all_right;
      }
      wait_for_job(id, submission.shards());
    }
    std::vector<std::filesystem::path> parts;
    for (int number = 1; number <= submission.shards(); number++)
      parts.push_back(folder.part(number));
    folder.require_replaceable_output();
    destination_.overwrite = true;
    const ExitStatus status = merge_into(destination_, parts);
    folder.allow_replacing_output();
    return status;
  }

 private:
  void add_slurm_options() {
    command_.add_option("--tasks", wishes_.tasks, "Of the job array; by default 16, or one a case")
        ->type_name("N")
        ->transform(whole_number(1, most_shards));
    for (const auto& [name, form] : {std::pair{"--partition", "NAME"},
                                     {"--gpus", "N"},
                                     {"--time", "HH:MM:SS"},
                                     {"--account", "NAME"}})
      command_.add_option(name, passed_on_[name], "As in sbatch, for each task")->type_name(form);
    command_
        .add_option("--sbatch", wishes_.options, "Any other option of sbatch: --sbatch=--mem=8G")
        ->allow_extra_args(false)
        ->type_name("OPTION");
    command_.add_flag("--shared", wishes_.shares_nodes, "Let other jobs use a task's node");
    command_.add_flag("--dry-run", is_dry_run_, "Print the script, and submit nothing");
    command_.add_flag("--wait", waits_, "Show progress, then join the results");
  }

  SlurmWishes wishes() const {
    SlurmWishes wishes = wishes_;
    for (const auto& [name, value] : passed_on_)
      if (!value.empty()) wishes.options.push_back(sbatch_option(name, value));
    return wishes;
  }

  static bool is_queued(const std::string& job) {
    return !job.empty() && queued_tasks(job).count() > 0;
  }

  /// Two jobs on one sweep would measure the same cases twice.
  std::string go_on_with(const std::string& job, bool is_same_work) const {
    if (!waits_ || !is_same_work)
      throw UsageError(fmt::format("job {0} is still at work on this sweep: {1}, or scancel {0}",
                                   job, is_same_work ? "add --wait" : "let it end"));
    return job;
  }

  CLI::App& command_;
  Request request_;
  std::vector<CLI::Option*> of_run_;
  const CLI::Option* config_;
  Destination destination_;
  SlurmWishes wishes_;
  std::map<std::string, std::string> passed_on_;
  bool is_dry_run_ = false, waits_ = false;
};

Command::Action set_up_submit(CLI::App& options) {
  return [command = std::make_shared<SubmitCommand>(options)] {
    try {
      return command->run();
    } catch (const Unavailable& obstacle) {
      warn(obstacle.what());
      return nothing_can_run;
    }
  };
}

const DeferredSetUp submit_command("submit", set_up_submit);

}  // namespace
}  // namespace polybench
