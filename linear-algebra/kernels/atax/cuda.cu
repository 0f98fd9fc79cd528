// Limited by memory: there are two multiplications for each element of A. Since y is the sum of A's
// rows, each weighted by its own dot product with x, A needs to be read only once.
#include "cuda/two_sided_pass.cuh"
#include "problem.hpp"

struct ByItsDot {
  template <class T> __device__ T operator()(Index /*row*/, T dot, bool /*is_leader*/) const {
    return dot;
  }
};

template <class T> void atax(Atax<T> p, cuda::Context& gpu) {
  cuda::two_sided_pass(gpu, p.A, p.x, ByItsDot(), p.y);
}
POLYBENCH_VARIANT(cuda, atax);
