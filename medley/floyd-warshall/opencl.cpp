// A launch for each pivot would be limited by memory. In tiles of 32, three launches take 32
// pivots, and the last, which is nearly all the work, reads only local memory.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void floyd_warshall(FloydWarshall<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const Index tiles = ceil_div(p.path.rows(), 32);
  for (Index pivots = 0; pivots < tiles; pivots++) {
    program.launch("close_tiles", {1, 32, 8}, p.path, pivots, true);
    program.launch("close_tiles", {2 * (tiles - 1), 32, 8}, p.path, pivots, false);
    program.launch("relax_others", {(tiles - 1) * (tiles - 1), 32, 8}, p.path, pivots);
  }
}
POLYBENCH_VARIANT(opencl, floyd_warshall);
