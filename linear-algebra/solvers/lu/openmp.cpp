// Limited by arithmetic, once no core waits for the diagonal. The shared factorisation makes each
// block of A a task, nearly all of which is the GEMM core's work.
#include "openmp/factor.hpp"
#include "problem.hpp"

template <class T> void lu(Lu<T> p, openmp::Context& cpu) { openmp::lu(cpu, p.A); }
POLYBENCH_VARIANT(openmp, lu);
