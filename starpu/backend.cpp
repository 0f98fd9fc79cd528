// The back end `starpu`: the CPU's memory, StarPU's workers, and MPI for the harness's own
// messages.
#include <algorithm>
#include <cmath>
#include <optional>

#include "harness/api/ranks.hpp"
#include "openmp/cpu_backend.hpp"
#include "starpu/runtime.hpp"

namespace polybench {
namespace {

class StarpuBackend final : public CpuBackend, Ranks {
 public:
  ~StarpuBackend() override {
    runtime_.reset();
    if (all_ != MPI_COMM_NULL) MPI_Finalize();
  }

  Device device() const override {
    Device cpu = CpuBackend::device();
    cpu.threaded = true;
    cpu.most_threads_a_rank = STARPU_MAXCPUS;
    return cpu;
  }

  Ranks& join_ranks(const std::string& cache_folder) override {
    cache_folder_ = cache_folder;
    // StarPU's thread for messages polls, on a CPU that it shares with a worker.
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", 0);
    int support = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &support);
    if (support < MPI_THREAD_MULTIPLE)
      throw std::runtime_error("this MPI does not support threads");
    MPI_Comm_dup(MPI_COMM_WORLD, &all_);
    MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host_);
    return *this;
  }

  void start(int threads) override {
    if (!runtime_) runtime_.emplace(cache_folder_, host_, threads);
    const int workers = -largest(-1.0 * starpu_cpu_worker_get_count());
    if (workers < threads)
      throw Unavailable("StarPU gives a rank only " + std::to_string(workers) +
                        " threads here: use more ranks");
  }

  void finish() override {
    if (runtime_) runtime_->finish();
  }

 private:
  static int size_of(MPI_Comm group) {
    int size = 0;
    MPI_Comm_size(group, &size);
    return size;
  }

  int rank() const override {
    int rank = 0;
    MPI_Comm_rank(all_, &rank);
    return rank;
  }
  int count() const override { return size_of(all_); }
  int count_on_this_host() const override { return size_of(host_); }
  double bytes_sent() const override { return starpu::Runtime::bytes_sent(); }

  /// Large tiles keep the GEMM core at speed, but each worker must have many. The core's own tiles
  /// divide 48 on every CPU.
  Index tile_side(Index extent, Workspace& workspace) const override {
    const int chosen = workspace.knob("tile", {0, 96, 240, 480});
    const double sharing = extent / (4 * std::sqrt(count() * workspace.threads()));
    return chosen > 0 ? chosen : 48 * std::clamp<Index>(std::lround(sharing / 48), 1, 8);
  }

  void add_up(std::span<long double> values) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_LONG_DOUBLE, MPI_SUM, all_);
  }

  double largest(double value) override {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, all_);
    return value;
  }

  std::string first_text(std::string text) override {
    const int speaker = -largest(text.empty() ? -count() : -rank());
    if (speaker == count()) return "";
    text.resize(largest(rank() == speaker ? text.size() : 0));
    MPI_Bcast(text.data(), text.size(), MPI_CHAR, speaker, all_);
    return text;
  }

  void line_up() override {
    runtime_.value().wake();
    MPI_Barrier(all_);
  }

  std::string cache_folder_;
  MPI_Comm all_ = MPI_COMM_NULL, host_ = MPI_COMM_NULL;
  std::optional<starpu::Runtime> runtime_;
};

}  // namespace

extern "C" POLYBENCH_EXPORT Backend* polybench_backend() { return new StarpuBackend; }

}  // namespace polybench
