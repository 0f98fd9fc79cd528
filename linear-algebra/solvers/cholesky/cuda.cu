// The chain through the pivots limits Cholesky, not its arithmetic. One launch takes the tiles as
// tasks that wait only for what they read, so all the updates run beside that chain: see
// cuda/factor.cuh.
#include "cuda/factor.cuh"
#include "problem.hpp"

template <class T> void cholesky(Cholesky<T> p, cuda::Context& gpu) { cuda::cholesky(gpu, p.A); }
POLYBENCH_VARIANT(cuda, cholesky);
