// The Thomas algorithm on one segment of a line. With the boundary value 1 taken off every cell,
// and up to a constant scale, it is q[k] = p[k]·(q[k−1] + r[k]) forward and then
// x[k] = p[k]·x[k+1] + q[k] backward. p is the same for every line, and depends on the sizes alone.
#pragma once

#include <vector>

#include "cuda/device_table.cuh"
#include "cuda/linear_recurrence.cuh"

/// What a segment of zeros does to the states that enter it.
template <class T> struct alignas(2 * sizeof(T)) Passage {
  T decay;     // the share of either state that passes through
  T coupling;  // the share of the forward state that leaves backward
};

template <class T, int Side> struct SegmentFactors {
  T p[Side];  // 0 past the line's end, which keeps those cells 0
  Passage<T> passage;
};

template <class T, int Side>
std::vector<SegmentFactors<T, Side>> factor_line(double weight, Index cells) {
  std::vector<SegmentFactors<T, Side>> segments(polybench::ceil_div(cells, Side));
  double p = 0;
  for (auto& segment : segments) {
    double decay = 1, coupling = 0;
    for (T& rounded : segment.p) {
      p = cells-- > 0 ? -weight / (weight * p + (1 - 2 * weight)) : 0;
      rounded = p;
      coupling += decay * decay * rounded;
      decay *= rounded;
    }
    segment.passage = {T(decay), T(coupling)};
  }
  return segments;
}

template <class T, int Side> struct SegmentSolver {
  using Factors = SegmentFactors<T, Side>;
  using Map = cuda::Affine<T>;
  using Ends = cuda::BothWays<T>;

  const Factors* factors;
  T scale;

  /// For lines of `cells` unknowns whose off-diagonal weight is `weight`.
  SegmentSolver(cuda::Context& gpu, T weight, Index cells)
      : factors(gpu.once<cuda::DeviceTable<Factors>>(
                       [=] { return factor_line<T, Side>(weight, cells); })
                    .data()),
        scale(-1 / weight) {}

  __device__ Map forward_map(int segment, T leaving) const {
    return {factors[segment].passage.decay, leaving};
  }
  __device__ Map backward_map(int segment, T leaving, T forward) const {
    return forward_map(segment, leaving + factors[segment].passage.coupling * forward);
  }

  template <class Segment> __device__ static Ends leaving(const T* p, Segment r) {
    T q = 0, x = 0, decay = 1;
#pragma unroll
    for (int k = 0; k < Side; k++) {
      q = fma(p[k], q, p[k] * r[k]);
      x += decay * q;
      decay *= p[k];
    }
    return {q, x};
  }

  /// Replaces each r[k] with `combine(x[k], r[k])`.
  template <class Segment, class Combine>
  __device__ void solve(const T* p, Segment r, Ends entering, Combine combine) const {
    T q[Side], x = entering.backward;
#pragma unroll
    for (int k = 0; k < Side; k++)
      q[k] = fma(p[k], k == 0 ? entering.forward : q[k - 1], p[k] * r[k]);
    asm volatile("" ::: "memory");  // read p and r again, instead of keeping them in registers
#pragma unroll
    for (int k = Side - 1; k >= 0; k--) {
      x = p[k] * x + q[k];
      r[k] = combine(scale * x, r[k]);
    }
  }

  /// Replaces the right-hand sides of a half step with those of the next: see tile.cuh.
  template <class Segment> __device__ void half_step(const T* p, Segment r, Ends entering) const {
    solve(p, r, entering, [](T x, T known) { return 2 * x - known; });
  }

  // For `cuda::CrossedScans`.
  template <class Segment> __device__ Ends leaving(int segment, Segment r) const {
    return leaving(factors[segment].p, r);
  }
  template <class Segment> __device__ void run(int segment, Segment r, Ends entering) const {
    half_step(factors[segment].p, r, entering);
  }
};

/// The states that enter segment `own`, from those that `leaving(segment)` all segments of its
/// line. For a few segments this is quicker than to wait for a scan.
template <class T, class Leaving>
__device__ auto entering_states(const Passage<T>* passages, int segments, int own,
                                Leaving leaving) {
  constexpr int batch = 16;
  decltype(leaving(0)) entering = {}, loaded[batch];
  T forward = 0, reach = 0;
  for (int first = 0; first < segments; first += batch) {
#pragma unroll
    for (int nth = 0; nth < batch; nth++)
      loaded[nth] = leaving(min(first + nth, segments - 1));
#pragma unroll
    for (int nth = 0; nth < batch; nth++) {
      const int segment = min(first + nth, segments - 1);
      const auto [decay, coupling] = passages[segment];
      // Nothing reaches back from past the last segment, so its repeats add nothing.
      entering.backward += reach * (loaded[nth].backward + coupling * forward);
      if (first + nth == own) entering.forward = forward;
      reach = segment == segments - 1 ? 0 : segment == own ? 1 : reach * decay;
      forward = decay * forward + loaded[nth].forward;
    }
  }
  return entering;
}
