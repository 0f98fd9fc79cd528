#pragma once

#include <starpu_mpi.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "starpu/home.hpp"
#include "starpu/pinning.hpp"

namespace starpu {

/// StarPU-MPI in one rank, with CPU workers only. MPI has been started.
class Runtime {
 public:
  Runtime(const std::filesystem::path& cache_folder, MPI_Comm host, int threads)
      : home_(cache_folder), cpus_(own_cpus(host, threads)) {
    // The user's own settings win. dmdas is the scheduler that goes by models and priorities.
    for (const auto& [name, value] : {std::pair{"STARPU_SCHED", "dmdas"}, {"STARPU_SILENT", "1"}})
      setenv(name, value, 0);
    for (const char* name : {"STARPU_WORKERS_NOBIND", "STARPU_MPI_NOBIND", counting_setting})
      setenv(name, "1", 1);
    if (!cpus_.empty()) confine_to(cpus_);

    starpu_conf conf;
    starpu_conf_init(&conf);
    conf.precedence_over_environment_variables = 1;
    conf.ncpus = threads;
    conf.reserve_ncpus = conf.ncuda = conf.nopencl = conf.catch_signals = 0;
    if (starpu_mpi_init_conf(nullptr, nullptr, 0, MPI_COMM_WORLD, &conf) != 0)
      throw std::runtime_error("StarPU does not start");
    starpu_idle_hook_register(give_way, this);
    if (!cpus_.empty()) starpu_execute_on_each_worker(pin_worker, this, STARPU_CPU);
  }

  ~Runtime() {
    // StarPU would print the counts of bytes, which the result already has.
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    starpu_mpi_shutdown();
  }

  void wake() {
    is_running_ = true;
    std::this_thread::sleep_for(2 * nap);
  }

  void finish() {
    starpu_mpi_cache_flush_all_data(MPI_COMM_WORLD);
    starpu_mpi_wait_for_all(MPI_COMM_WORLD);
    is_running_ = false;
  }

  static double bytes_sent() {
    std::vector<std::size_t> to_ranks(starpu_mpi_world_size());
#if STARPU_MINOR_VERSION >= 4
    starpu_mpi_comm_stats_retrieve(to_ranks.data());
#else
    starpu_mpi_comm_amounts_retrieve(to_ranks.data());
#endif
    return std::accumulate(to_ranks.begin(), to_ranks.end(), 0.0);
  }

 private:
  static constexpr std::chrono::microseconds nap{200};
  static constexpr const char* counting_setting =
      STARPU_MINOR_VERSION >= 4 ? "STARPU_MPI_STATS" : "STARPU_COMM_STATS";

  /// An idle worker polls, on a CPU that the threads which submit, send and check need too.
  static unsigned give_way(void* self) {
    if (static_cast<Runtime*>(self)->is_running_)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(nap);
    return 1;
  }

  static void pin_worker(void* self) {
    confine_to({&static_cast<Runtime*>(self)->cpus_[starpu_worker_get_id()], 1});
  }

  Home home_;
  std::vector<int> cpus_;
  std::atomic<bool> is_running_ = false;
};

}  // namespace starpu
