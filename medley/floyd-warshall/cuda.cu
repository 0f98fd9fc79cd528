// One pivot a launch is limited by memory. With 64 pivots at a time nearly all the work is a
// min-plus product of tiles, which the integer units limit. What remains is a chain from each
// diagonal tile through its row and column to the next. A single launch hides that chain behind the
// products: blocks take their visits by ticket and wait only for the tiles that they need.
//
// A block may read a tile while a later visit improves it. Each cell is then the length of a real
// path, and no longer than the one that was needed, so the result is the same.
#include "cuda/device_table.cuh"
#include "cuda/tropical_product.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"
#include "schedule.cuh"

using namespace cuda::tropical;

/// Pads the last tiles. It shortens no path, and twice this still fits an int.
constexpr int no_edge = 1'000'000'000;

/// Plain Floyd-Warshall inside a diagonal tile. Each pivot's row and column get a row of their own
/// in shared memory, so one barrier a pivot is enough.
__device__ void close_paths(Patch& best, Operands& shared) {
#pragma unroll
  for (int band = 0; band < Patch::rows; band++)
#pragma unroll 1
    for (int first = band * Patch::row_step; first < (band + 1) * Patch::row_step;
         first += Patch::cols)
#pragma unroll
      for (int c = 0; c < Patch::cols; c++) {
        const int k = first + c;
        auto& from_pivot = cuda::pack_at<Patch::cols>(&shared.right.at[k][Patch::col(0)]);
        int* to_pivot = &shared.left.at[k][Patch::row(0) * Patch::rows];
        if (Patch::row(band) == k) from_pivot = best.cells[band];
        if (Patch::col(c) == k)
#pragma unroll
          for (int r = 0; r < Patch::rows; r++)
            to_pivot[r] = best.cells[r].at[c];
        __syncthreads();
        const Patch::Row right = from_pivot;
#pragma unroll
        for (int r = 0; r < Patch::rows; r++)
          best.relax<MinPlus>(r, to_pivot[r], right);
      }
}

/// A tile's flag counts the rounds that it has taken.
__global__ void __launch_bounds__(threads, 3)
    visit_tiles(Matrix<int> path, TiledMatrix work, const Visit* visits, unsigned count,
                unsigned* tickets) {
  __shared__ Operands shared;
  for (unsigned ticket; (ticket = cuda::take_ticket(tickets)) < count;) {
    const Visit visit = visits[ticket];
    const int i = visit.i, j = visit.j, last = visit.end - 1;
    const Index top = Index{i} * side, left = Index{j} * side;
    const auto inside = [&](int row, int col) { return max(top + row, left + col) < path.rows(); };

    Patch best;
    if (visit.first == 0) {
      best.each([&](int& cell, int row, int col) {
        cell = inside(row, col) ? path[top + row][left + col] : no_edge;
      });
    } else {
      cuda::await(work.flag(i, j), visit.first);
      best.load(work.tile(i, j));
    }

    const bool holds_pivots = i == last || j == last;
    accumulate<MinPlus>(best, shared, work, i, j, visit.end - visit.first - holds_pivots,
                        [&](int nth) { return Term{visit.first + nth, visit.first + nth + 1U}; });
    if (holds_pivots) __syncthreads();
    if (holds_pivots && i == j) {
      close_paths(best, shared);
    } else if (holds_pivots) {
      // The diagonal tile has every path among the pivots, so one product with it is enough.
      best.store(i == last ? shared.right : shared.left);
      Patch diagonal;
      cuda::await(work.flag(last, last), visit.end);
      diagonal.load(work.tile(last, last));
      diagonal.store(i == last ? shared.left : shared.right);
      __syncthreads();
      best.multiply<MinPlus>(shared);
    }

    best.store(work.tile(i, j));
    __syncthreads();
    if (threadIdx.x == 0) cuda::publish(work.flag(i, j), visit.end);
    if (visit.end == work.across)
      best.each([&](int cell, int row, int col) {
        if (inside(row, col)) path[top + row][left + col] = cell;
      });
  }
}

void floyd_warshall(FloydWarshall<int> p, cuda::Context& gpu) {
  const int across = ceil_div(p.path.rows(), side);
  const Index tiles = Index{across} * across;
  const TiledMatrix work{reinterpret_cast<Tile*>(gpu.scratch<int>(tiles * side * side).data()),
                         gpu.counters(tiles).data(), across};
  const int gathered = gpu.knob("gathered", {4, 2, 8});
  const auto& visits =
      gpu.once<cuda::DeviceTable<Visit>>([&] { return plan_visits(across, gathered); });
  const Index blocks = std::min<Index>(visits.size(), gpu.resident_blocks(visit_tiles, threads));
  visit_tiles<<<blocks, threads>>>(p.path, work, visits.data(), visits.size(),
                                   gpu.counters(1).data());
}
POLYBENCH_VARIANT(cuda, floyd_warshall);
