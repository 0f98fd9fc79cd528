#pragma once

namespace polybench {

bool can_filter_system_calls();

/// Refuses what Landlock does not, on any of its versions: the network, signals and limits for
/// other processes, leaving the session, changes to the owners, modes and dates of files, and
/// whatever the kernel would keep for a later process.
void filter_system_calls(bool may_accept);

}  // namespace polybench
