#pragma once

#include <cstddef>
#include <functional>

namespace polybench {

/// Calls `work` with each number below `count`, on a thread for each CPU, and returns when all have
/// ended. The first exception stops further calls and is thrown again here.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace polybench
