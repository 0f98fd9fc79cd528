#include "openmp/lapack.hpp"
#include "problem.hpp"

template <class T> void lu(Lu<T> p, openmp::Context& cpu) { lapack::lu(cpu, p.A); }
POLYBENCH_VARIANT(openmp, lu);
