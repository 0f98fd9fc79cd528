// All sweeps in one launch, for a grid that fits in the registers. A block holds a brick of cells,
// and each of its threads a small cube. A sweep first adds up what the brick itself holds, which
// gives its neighbours' faces the time to arrive through L2.
#pragma once

#include "cuda/progress.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"

namespace resident {

/// Cells along a thread's cube, and cubes along a brick.
constexpr int side = 3, cubes = 8;
constexpr int threads = cubes * cubes * cubes, face_cells = side * side;
/// After the threads' cells in shared memory come zeros, one in each bank.
constexpr int pitch = threads + 32;
template <class T> constexpr std::size_t shared_bytes = side * face_cells * pitch * sizeof(T);

/// A brick's faces in memory: [face][parity of the sweep][cell of a cube's face][cube].
constexpr int cubes_a_face = cubes * cubes, layer_size = face_cells * cubes_a_face;
constexpr int faces_size = 6 * 2 * layer_size;
constexpr int flag_spacing = 32;

__host__ __device__ constexpr int power(int base, int axis) {
  return axis == 0 ? base * base : axis == 1 ? base : 1;
}

/// The cell of a cube that lies in `layer` along `axis`, at place `at` of that layer.
__device__ constexpr int cell_in(int axis, int layer, int at) {
  const int step = power(side, axis);
  return at / step * step * side + layer * step + at % step;
}

/// Where a thread lies along one axis.
struct Place {
  /// Its first cell in the grid, and how many of its cells are interior ones.
  int first, inside;
  /// The cubes before and after it in shared memory, or zeros.
  int before, after;
  /// The layer of its cube that lies in a face of the brick, or -1.
  int layer;
  /// Its places in the face that it posts, or -1 at the grid's border, and in the one it reads.
  int outgoing, incoming;

  __device__ Place(int axis, int n, int bricks) {
    const int brick_step = power(bricks, axis), brick = blockIdx.x / brick_step % bricks;
    const int step = power(cubes, axis), thread = threadIdx.x, own = thread / step % cubes;
    const int all = polybench::ceil_div(n - 2, side), start = all * brick / bricks;
    const int last = all * (brick + 1) / bricks - start - 1;
    first = 1 + (start + own) * side;
    inside = own > last ? 0 : min(side, n - 1 - first);
    before = own > 0 ? thread - step : threads + (thread - step + threads) % 32;
    after = own < last ? thread + step : threads + (thread + step) % 32;
    layer = own == 0 ? 0 : own == last ? inside - 1 : -1;

    const int far = own > 0, cube = thread / (step * cubes) * step + thread % step;
    const auto place_in = [&](int block, int face) {
      return block * faces_size + (2 * axis + face) * 2 * layer_size + cube;
    };
    const bool at_border = brick == (far ? bricks - 1 : 0);
    outgoing = at_border || layer < 0 ? -1 : place_in(blockIdx.x, far);
    incoming = at_border ? place_in(blockIdx.x, far)
                         : place_in(blockIdx.x + (far ? brick_step : -brick_step), 1 - far);
  }
};

template <class T> struct Walker {
  T* shared;
  T* faces;
  Place places[3];
  T cells[side * face_cells];

  __device__ bool is_inside(int cell) const {
    return cell / face_cells < places[0].inside && cell / side % side < places[1].inside &&
           cell % side < places[2].inside;
  }
  __device__ int in_grid(int cell, int n) const {
    return ((places[0].first + cell / face_cells) * n + places[1].first + cell / side % side) * n +
           places[2].first + cell % side;
  }

  /// The grids' borders go where a neighbour's faces would, so that sweeps need not know of them.
  __device__ void take_in(const T* A, const T* B, int n) {
#pragma unroll
    for (int cell = 0; cell < side * face_cells; cell++) {
      cells[cell] = is_inside(cell) ? A[in_grid(cell, n)] : 0;
      if (threadIdx.x < 32) shared[cell * pitch + threads + threadIdx.x] = 0;
    }
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
      const Place place = places[axis];
      if (place.layer < 0 || place.outgoing >= 0) continue;
      const int to_border = ((place.first == 1 ? 0 : n - 1) - place.first) * power(n, axis);
      for (int at = 0; at < face_cells; at++) {
        const int cell = cell_in(axis, 0, at), border = in_grid(cell, n) + to_border;
        T* slot = faces + place.incoming + at * cubes_a_face;
        slot[0] = is_inside(cell) ? A[border] : 0;
        slot[layer_size] = is_inside(cell) ? B[border] : 0;
      }
    }
  }

  __device__ void post(int parity) const {
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
      const Place place = places[axis];
      if (place.outgoing < 0) continue;
      T* face = faces + parity * layer_size + place.outgoing;
#pragma unroll
      for (int at = 0; at < face_cells; at++)
        face[at * cubes_a_face] =
            place.layer == 0 ? cells[cell_in(axis, 0, at)] : cells[cell_in(axis, side - 1, at)];
    }
  }

  __device__ void share() const {
#pragma unroll
    for (int cell = 0; cell < side * face_cells; cell++)
      if (cell != side * face_cells / 2) shared[cell * pitch + threadIdx.x] = cells[cell];
  }

  __device__ void add_own_brick() {
    T sums[side * face_cells];
#pragma unroll
    for (int cell = 0; cell < side * face_cells; cell++) {
      sums[cell] = 2 * cells[cell];
#pragma unroll
      for (int axis = 0; axis < 3; axis++) {
        const int step = power(side, axis), layer = cell / step % side, across = (side - 1) * step;
        sums[cell] +=
            layer > 0 ? cells[cell - step] : shared[(cell + across) * pitch + places[axis].before];
        sums[cell] += layer < side - 1 ? cells[cell + step]
                                       : shared[(cell - across) * pitch + places[axis].after];
      }
    }
#pragma unroll
    for (int cell = 0; cell < side * face_cells; cell++)
      cells[cell] = sums[cell];
  }

  /// One axis at a time, since all three would not fit in the registers.
  __device__ void add_faces_and_scale(int parity) {
#pragma unroll
    for (int axis = 2; axis >= 0; axis--) {
      if (places[axis].layer < 0) continue;
      T arrived[face_cells];
#pragma unroll
      for (int at = 0; at < face_cells; at++)
        arrived[at] =
            __ldcg(faces + parity * layer_size + places[axis].incoming + at * cubes_a_face);
#pragma unroll
      for (int layer = 0; layer < side; layer++)
        if (places[axis].layer == layer)
#pragma unroll
          for (int at = 0; at < face_cells; at++)
            cells[cell_in(axis, layer, at)] += arrived[at];
    }
#pragma unroll
    for (int cell = 0; cell < side * face_cells; cell++)
      cells[cell] *= T(0.125);
  }

  /// A border that falls within a cube arrives as a face, so its own cells must add nothing.
  __device__ void clear_border() {
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
#pragma unroll
      for (int layer = 1; layer < side; layer++)
        if (places[axis].inside == layer)
#pragma unroll
          for (int at = 0; at < face_cells; at++)
            cells[cell_in(axis, layer, at)] = 0;
  }
};

/// The block whose progress one of the first six threads waits for, or -1.
__device__ inline int neighbour_of_thread(int bricks) {
  const int step = power(bricks, threadIdx.x / 2), brick = blockIdx.x / step % bricks;
  const bool far = threadIdx.x % 2 == 1;
  if (threadIdx.x >= 6 || brick == (far ? bricks - 1 : 0)) return -1;
  return blockIdx.x + (far ? step : -step);
}

/// Two sets of faces suffice: a block posts a sweep's only after it has its neighbours' last, which
/// they posted after reading the set that it overwrites.
template <class T>
__global__ void __launch_bounds__(threads, 1)
    sweep_bricks(T* A, const T* B, int n, int bricks, unsigned sweeps, T* faces, unsigned* posted) {
  extern __shared__ __align__(16) double memory[];
  Walker<T> walker{
      reinterpret_cast<T*>(memory), faces, {{0, n, bricks}, {1, n, bricks}, {2, n, bricks}}};
  const int neighbour = neighbour_of_thread(bricks);
  walker.take_in(A, B, n);
  for (unsigned sweep = 0; sweep < sweeps; sweep++) {
    walker.post(sweep % 2);
    walker.share();
    __syncthreads();
    if (threadIdx.x == threads - 1) cuda::publish(posted + blockIdx.x * flag_spacing, sweep + 1);
    walker.add_own_brick();
    if (neighbour >= 0) cuda::await(posted + neighbour * flag_spacing, sweep + 1);
    __syncthreads();
    walker.add_faces_and_scale(sweep % 2);
    walker.clear_border();
  }
#pragma unroll
  for (int cell = 0; cell < side * face_cells; cell++)
    if (walker.is_inside(cell)) A[walker.in_grid(cell, n)] = walker.cells[cell];
}

/// The bricks along each axis, or 0 if the grid does not fit. A brick is at least two cubes long,
/// so that no cube lies in two opposite faces.
template <class T> int bricks_for(Heat3d<T> p, cuda::Context& gpu) {
  if (shared_bytes<T> > gpu.shared_bytes_per_block() || p.steps >= 1 << 30) return 0;
  const int blocks = gpu.resident_blocks(sweep_bricks<T>, threads, shared_bytes<T>);
  const Index all = polybench::ceil_div(p.A.rows() - 2, side);
  const Index bricks = polybench::ceil_div(all, cubes);
  return all >= 2 && bricks <= blocks && bricks * bricks * bricks <= blocks ? bricks : 0;
}

/// A sweep takes as long here for a small grid as for the largest that fits.
template <class T> bool pays(Heat3d<T> p, cuda::Context& gpu) {
  constexpr Index least_cells_each = 5600, fewest_steps = 4;
  return p.steps >= fewest_steps && p.A.size() > least_cells_each * gpu.multiprocessors();
}

template <class T> void run(Heat3d<T> p, int bricks, cuda::Context& gpu) {
  const int blocks = bricks * bricks * bricks;
  gpu.launch_together(sweep_bricks<T>, blocks, threads, shared_bytes<T>, p.A.data(), p.B.data(),
                      p.A.rows(), bricks, 2 * p.steps, gpu.scratch<T>(blocks * faces_size).data(),
                      gpu.counters(blocks * flag_spacing).data());
}

}  // namespace resident
