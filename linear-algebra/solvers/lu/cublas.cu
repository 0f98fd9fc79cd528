#include "cuda/cusolver.cuh"
#include "problem.hpp"

template <class T> void lu(Lu<T> p, cuda::Context& gpu) { cusolver::lu(gpu, p.A); }
POLYBENCH_VARIANT(cuda, lu);
