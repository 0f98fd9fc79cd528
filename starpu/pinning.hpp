// Gives each rank and each of its workers CPUs of their own. StarPU 1.3 would start every rank's
// workers on the host's first cores, whatever the launcher has allowed.
#pragma once

#include <mpi.h>
#include <sched.h>

#include <span>
#include <vector>

namespace starpu {

/// Ranks on a host that are allowed the same CPUs divide them. Empty if they are too few.
inline std::vector<int> own_cpus(MPI_Comm host, int threads) {
  int rank = 0, count = 0;
  MPI_Comm_rank(host, &rank);
  MPI_Comm_size(host, &count);
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<cpu_set_t> of_ranks(count);
  MPI_Allgather(&allowed, sizeof allowed, MPI_BYTE, of_ranks.data(), sizeof allowed, MPI_BYTE,
                host);

  int sharers = 0, place = 0;
  for (int other = 0; other < count; other++)
    if (CPU_EQUAL(&allowed, &of_ranks[other])) {
      if (other == rank) place = sharers;
      sharers++;
    }
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  const int share = std::ssize(cpus) / sharers;
  if (share < threads) return {};
  return {cpus.begin() + place * share, cpus.begin() + (place + 1) * share};
}

/// The calling thread, and those that it starts later.
inline void confine_to(std::span<const int> cpus) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int cpu : cpus)
    CPU_SET(cpu, &set);
  sched_setaffinity(0, sizeof set, &set);
}

}  // namespace starpu
