#pragma once

namespace polybench {

enum ExitStatus { all_right = 0, something_wrong = 1, bad_usage = 2, nothing_can_run = 77 };

}  // namespace polybench
