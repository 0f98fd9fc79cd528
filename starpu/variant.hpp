// What a variant on StarPU-MPI includes. Every rank calls the variant and submits the same tasks in
// the same order. A task runs on the rank that owns the tile it updates. The problem's views give
// only their shapes: no rank has a whole matrix.
#pragma once

#include <array>
#include <string>

#include "openmp/variant.hpp"
#include "starpu/tiled_matrix.hpp"

namespace starpu {

/// The number of the calling thread among those that run a rank's tasks.
inline int worker() { return starpu_worker_get_id(); }

/// `Work` as StarPU calls it, with a model of its time that is learnt from earlier calls.
template <class Work, class... Elements> class Codelet {
 public:
  explicit Codelet(const char* name) : name_(std::string("polybench-") + name) {
    ((name_ += std::string("-") + name_of(polybench::element_type_of<std::decay_t<Elements>>())),
     ...);
    model_.type = STARPU_HISTORY_BASED;
    model_.symbol = codelet.name = name_.c_str();
    codelet.model = &model_;
    codelet.cpu_funcs[0] = call;
    ((codelet.modes[codelet.nbuffers++] = std::is_const_v<Elements> ? STARPU_R : STARPU_RW), ...);
  }

  starpu_codelet codelet{};

 private:
  template <class T> static Matrix<T> view_of(void* buffer) {
    const auto& tile = *static_cast<starpu_matrix_interface*>(buffer);
    return {std::bit_cast<T*>(tile.ptr), Index(tile.ny), Index(tile.nx), Index(tile.ld)};
  }

  static void call(void** buffers, void* packed) {
    std::array<std::byte, sizeof(Work)> work;
    starpu_codelet_unpack_args(packed, work.data());
    [&]<std::size_t... Place>(std::index_sequence<Place...>) {
      std::bit_cast<Work>(work)(view_of<Elements>(buffers[Place])...);
    }(std::index_sequence_for<Elements...>());
  }

  std::string name_;
  starpu_perfmodel model_{};
};

class Context : public openmp::Context {
 public:
  using openmp::Context::Context;

  /// Ask once for each of the problem's matrices.
  template <class T> const TiledMatrix<T>& tiles(Matrix<T> matrix) {
    return once<TiledMatrix<T>>(workspace_.tiles(matrix.data()), matrices_++);
  }

  /// A task that calls `work` with a `Matrix` for each tile. `work` is copied byte by byte, so a
  /// lambda captures by value. Of the tasks that are ready, higher priorities go first.
  template <class Work, class... Elements>
  void submit(const char* name, int priority, Work work, Tile<Elements>... tiles) {
    static Codelet<Work, Elements...> kind(name);
    starpu_data_descr uses[] = {
        {tiles.handle, std::is_const_v<Elements> ? STARPU_R : STARPU_RW}...};
    if (starpu_mpi_task_insert(MPI_COMM_WORLD, &kind.codelet, STARPU_DATA_MODE_ARRAY, uses,
                               int{sizeof...(tiles)}, STARPU_VALUE, &work, sizeof work,
                               STARPU_PRIORITY, priority, 0) != 0)
      throw std::runtime_error("StarPU refused a task");
    for (const starpu_data_descr& use : uses)
      if (use.mode == STARPU_RW && starpu_mpi_data_get_rank(use.handle) == rank_) own_tasks_++;
  }

  /// Waits until about one step's tasks are left. StarPU sets memory aside for a tile as soon as a
  /// task that needs it is submitted, so without this a rank would gather most of a matrix.
  void end_step() { starpu_task_wait_for_n_submitted(std::exchange(own_tasks_, 0)); }

 private:
  int rank_ = starpu_mpi_world_rank();
  Index matrices_ = 0;
  unsigned own_tasks_ = 0;
};

}  // namespace starpu
