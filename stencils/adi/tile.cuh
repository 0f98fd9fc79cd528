// A block's tile of the grid's interior. It holds right-hand sides only. A half step solves
// (1 + D)x = r along its lines, and the next one needs (1 − D)x with the same difference D. That is
// 2x − r, so a tile needs no cell of its neighbours.
#pragma once

#include "line_solver.hpp"
#include "problem.hpp"
#include "segment_solver.cuh"

enum Axis { columns, rows };

template <class T, int Side> struct Grid {
  using Solver = SegmentSolver<T, Side>;
  Matrix<T> u;
  T row_weight;
  int segments;  // in a line
  Solver solver[2];
  cuda::States<T> states[2];
};

template <class T, int Side> struct Tile {
  using Solver = SegmentSolver<T, Side>;
  struct Shared {
    alignas(16) T p[2][Side];
    cuda::LineTile<T, Side> known;
  };

  const Grid<T, Side>& grid;
  Shared& shared;
  cuda::TilePlace place;

  __device__ Index top() const { return Index{place.down} * Side; }
  __device__ Index left() const { return Index{place.across} * Side; }
  __device__ int segment(Axis axis) const { return axis == columns ? place.down : place.across; }
  __device__ Index own_line(Axis axis) const {
    return (axis == columns ? left() : top()) + threadIdx.x;
  }
  template <Axis Along> __device__ auto own_cells() const {
    if constexpr (Along == columns)
      return shared.known.own_column();
    else
      return shared.known.own_row();
  }

  __device__ void load_factors() const {
    for (const Axis axis : {columns, rows})
      shared.p[axis][threadIdx.x] = grid.solver[axis].factors[segment(axis)].p[threadIdx.x];
  }

  /// The right-hand sides of the first half step.
  __device__ void load_grid() const {
    const Index inner = grid.u.rows() - 2, col = own_line(columns);
#pragma unroll 8
    for (int k = 0; k < Side; k++) {
      T known = 0;
      if (max(top() + k, col) < inner) {
        const T* cell = &grid.u[1 + top() + k][1 + col];
        known = cell[0] - 1 - grid.row_weight * (cell[-1] - 2 * cell[0] + cell[1]);
      }
      own_cells<columns>()[k] = known;
    }
  }

  template <Axis Along> __device__ Solver::Ends leaving() const {
    return Solver::leaving(shared.p[Along], own_cells<Along>());
  }

  template <Axis Along> __device__ void half_step(Solver::Ends entering) const {
    grid.solver[Along].half_step(shared.p[Along], own_cells<Along>(), entering);
    __syncthreads();
  }

  /// The last half step, which leaves its solution in the grid.
  __device__ void store_grid(Solver::Ends entering) const {
    const Index inner = grid.u.rows() - 2, row = own_line(rows);
    grid.solver[rows].solve(shared.p[rows], own_cells<rows>(), entering,
                            [](T x, T) { return x + 1; });
    __syncthreads();
    shared.known.store(grid.u.block(1, 1, inner, inner), top(), left());
    if (place.across == 0 && row < inner) grid.u[1 + row][0] = grid.u[1 + row][1 + inner] = 1;
  }
};
