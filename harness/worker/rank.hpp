// The worker of a variant that runs on ranks. A launcher such as mpirun starts one for each.
#pragma once

#include <string>

namespace polybench {

/// Starts each reply among whatever else a launcher writes to its standard output.
inline constexpr std::string_view reply_mark = "polybench-reply:";

/// The hidden command `polybench rank BACKEND`. Launchers pass on no descriptors but the standard
/// ones, so the job comes on rank 0's input, the replies go to its output, and all that a variant
/// prints goes to standard error.
int rank_main(const std::string& backend_module);

}  // namespace polybench
