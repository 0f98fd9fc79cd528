#include "harness/plan/teams.hpp"

#include <algorithm>
#include <cstdlib>

#include "harness/support/host.hpp"

namespace polybench {
namespace {

int all_threads() {
  const char* wish = std::getenv("OMP_NUM_THREADS");
  const long wished = wish ? std::strtol(wish, nullptr, 10) : 0;
  return wished > 0 ? static_cast<int>(wished) : usable_cpus();
}

std::vector<int> rank_counts(const Device& device, const Request& request) {
  if (!device.has_ranks()) return {0};
  if (!request.ranks.empty()) return request.ranks;
  return request.wants_awkward_sizes() ? std::vector{1, 4} : std::vector{1};
}

std::vector<int> thread_counts(const Device& device, const Request& request, int ranks) {
  if (!device.threaded) return {1};
  if (!request.threads.empty()) return request.threads;
  if (ranks > 0) return {std::clamp(all_threads() / ranks, 1, device.most_threads_a_rank)};
  return request.wants_awkward_sizes() ? std::vector{1, 3, all_threads()}
                                       : std::vector{all_threads()};
}

}  // namespace

std::vector<Team> teams_on(const Device& device, const Request& request) {
  std::vector<Team> teams;
  for (const int ranks : rank_counts(device, request))
    for (const int threads : thread_counts(device, request, ranks))
      if (std::ranges::count(teams, Team{threads, ranks}) == 0) teams.push_back({threads, ranks});
  return teams;
}

}  // namespace polybench
