// The chain through the pivots limits LU, not its arithmetic. One launch takes the tiles as tasks
// that wait only for what they read, so all the updates run beside that chain: see cuda/factor.cuh.
#include "cuda/factor.cuh"
#include "problem.hpp"

template <class T> void lu(Lu<T> p, cuda::Context& gpu) { cuda::lu(gpu, p.A); }
POLYBENCH_VARIANT(cuda, lu);
