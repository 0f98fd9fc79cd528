// The command that starts a job's ranks.
#pragma once

#include <string>
#include <vector>

namespace polybench {

/// Says that the launcher's program is not installed, or nothing. An empty `launcher` is Open MPI's
/// mpirun; any other is shell text.
std::string why_no_launcher(const std::string& launcher);

/// `{ranks}` in the launcher stands for their number. Without it, `-n` and the number are added.
std::vector<std::string> launch_command(const std::string& launcher, int ranks,
                                        const std::vector<std::string>& program);

}  // namespace polybench
