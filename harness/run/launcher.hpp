#pragma once

#include "harness/plan/plan.hpp"

namespace polybench {

/// Of a variant that is skipped or did not compile.
Outcome outcome_of_unusable(const Variant& variant);

/// Turns a variant's tasks into jobs, and has them done as the request wishes.
class Launcher {
 public:
  Launcher(const Request& request, Devices& devices) : request_(request), devices_(devices) {}

  /// A task with the timeout that suits the case.
  Task task(Goal goal, const Variant& variant, const StoredCase& subject,
            const Problem& problem) const;

  Job job(const Kernel& kernel, const Variant& variant, std::vector<Task> tasks) const;

  /// An outcome for each task up to the first that is wrong or fails.
  std::vector<Outcome> launch(const Kernel& kernel, const Variant& variant,
                              std::vector<Task> tasks) const;

 private:
  const Request& request_;
  Devices& devices_;
};

}  // namespace polybench
