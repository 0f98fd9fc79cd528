// Limited by latency: each of the N steps needs a sum over the whole result of the step before.
// The lattice form of the recursion has no such sum. With y kept both forwards and backwards, a
// step is
//
//   forward[i], backward[i + 1] ← forward[i] + a·backward[i], backward[i] + a·forward[i]
//
// and the sums that later steps will need obey the same rule (Schur's algorithm), for the same
// order of work. The next 32 reflections a then follow from 32 of those sums alone. So every warp
// works them out for itself and applies them to its own stretch, and warps meet only once in 32
// steps.
#include "cuda/progress.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"

constexpr int threads = 128, steps_per_round = 32, per_lane = 4;
// A step moves data up by one place, so a stretch is loaded with a halo below it.
constexpr int stretch = 32 * per_lane - steps_per_round;

template <class T> struct alignas(2 * sizeof(T)) Link {
  T forward, backward;

  __device__ Link reflected(T a) const { return {forward + a * backward, backward + a * forward}; }
};

/// Takes `steps` steps on the links from `first` on. `leading` is this lane's one of the 32 sums
/// that decide them.
template <class T>
__device__ void advance(Vector<Link<T>> from, Vector<Link<T>> to, Index first, Index end,
                        Link<T> leading, int steps) {
  const Index own = first - steps_per_round + cuda::lane() * per_lane;
  Link<T> links[per_lane];
#pragma unroll
  for (int i = 0; i < per_lane; i++)
    links[i] = own + i >= 0 && own + i < from.size() ? from[own + i] : Link<T>{};

  T error = __shfl_sync(cuda::whole_warp, leading.backward, 0);
  T sum = __shfl_sync(cuda::whole_warp, leading.forward, 0);
#pragma unroll 4
  for (int step = 0; step < steps; step++) {
    const T reflection = -sum / error;
    error += reflection * sum;
    leading = leading.reflected(reflection);
    sum = __shfl_sync(cuda::whole_warp, leading.forward, 1);
    leading.forward = __shfl_down_sync(cuda::whole_warp, leading.forward, 1);

    T carried =
        __shfl_up_sync(cuda::whole_warp, links[per_lane - 1].reflected(reflection).backward, 1);
#pragma unroll
    for (Link<T>& link : links) {
      const Link<T> next = link.reflected(reflection);
      link = {next.forward, carried};
      carried = next.backward;
    }
  }

#pragma unroll
  for (int i = 0; i < per_lane; i++)
    if (own + i >= first && own + i < end) to[own + i] = links[i];
}

// `solution` and `sums` have two rows of N + 1 links each, which the rounds use in turn.
template <class T>
__global__ void __launch_bounds__(threads)
    lattice(Durbin<T> p, Matrix<Link<T>> solution, Matrix<Link<T>> sums,
            cuda::GridBarrier barrier) {
  const Index n = p.r.size(), grid = Index{gridDim.x} * threads;
  for (Index i = cuda::global_x(); i <= n; i += grid) {
    solution[0][i] = solution[1][i] = {T(i == 0), T(i == 1)};
    sums[0][i] = sums[1][i] = {i > 0 ? p.r[i - 1] : T(1), i > 1 ? p.r[i - 2] : T(1)};
  }
  barrier.wait();

  int current = 0;
  for (Index done = 0; done < n; done += steps_per_round, current ^= 1) {
    const int steps = min(n - done, Index{steps_per_round});
    const Link<T> leading = sums[current][min(done + 1 + cuda::lane(), n)];
    // The solution grows by as much as the sums that are still needed shrink.
    const Index solution_end = min(done + steps + 2, n + 1), sums_begin = done + steps + 1;
    const Index split = round_up(solution_end, stretch), all = split + n + 1 - sums_begin;
    for (Index at = cuda::global_x() / 32 * stretch; at < all; at += grid / 32 * stretch) {
      const Matrix<Link<T>> links = at < split ? solution : sums;
      advance(links.row(current), links.row(current ^ 1), at < split ? at : at - split + sums_begin,
              at < split ? solution_end : n + 1, leading, steps);
    }
    barrier.wait();
  }

  for (Index i = cuda::global_x(); i < n; i += grid)
    p.y[i] = solution[current][i + 1].forward;
}

template <class T> void durbin(Durbin<T> p, cuda::Context& gpu) {
  const Index n = p.r.size();
  const auto links = [&] {
    return Matrix(reinterpret_cast<Link<T>*>(gpu.scratch<T>(2, 2 * (n + 1)).data()), 2, n + 1);
  };
  const auto solution = links(), sums = links();
  const Index wanted = ceil_div(ceil_div(n + 2, stretch) + 1, threads / 32);
  const Index most = gpu.resident_blocks(lattice<T>, threads);
  gpu.launch_together(lattice<T>, wanted < most ? wanted : most, threads, 0, p, solution, sums,
                      cuda::GridBarrier{gpu.counters(1).data()});
}
POLYBENCH_VARIANT(cuda, durbin);
