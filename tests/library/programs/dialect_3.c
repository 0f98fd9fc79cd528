/* A program in the dialect of PolyBench/C 3.2 and the GPU suites: its own macros and functions with
 * everyday names, no semicolons after statement macros, and two measurements. */
#include <stdio.h>

#ifdef WRAP_IN_EXTERN_C
extern "C" {
#endif
#include <polybench.h>
#ifdef WRAP_IN_EXTERN_C
}
#endif
#include <polybenchUtilFuncts.h>

#define N 4
#define M 3
#define NI 5
#define DATA_TYPE float
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

double rtclock(void) { return polybench_t_end - polybench_t_start; }

void init_array(int n, DATA_TYPE POLYBENCH_2D(A, N, M, n, M)) {
  for (int i = 0; i < n * M; i++) {
    A[i / M][i % M] = (DATA_TYPE)min(i, NI);
  }
}

#ifdef __CUDACC__
/* Compiled beside the library, never launched. */
__global__ void scale(DATA_TYPE* A) { A[threadIdx.x] *= NI; }
#endif

int main(int argc, char** argv) {
  int n = N;
  DATA_TYPE POLYBENCH_1D_F(total, 1, 1);
  DATA_TYPE(*row)[M + POLYBENCH_PADDING_FACTOR] = POLYBENCH_ALLOC_1D_ARRAY(M, DATA_TYPE);
  total[0] = 0;

  /* clang-format off */
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, N, M, n, M)
  polybench_set_papi_thread_report(0)
  polybench_program_total_flops = 1e6;

  polybench_start_instruments
  init_array(n, POLYBENCH_ARRAY(A));
  polybench_stop_instruments
  polybench_print_instruments

  polybench_start_instruments
  total[0] = (POLYBENCH_ARRAY(A))[1][1] + (POLYBENCH_ARRAY(A))[3][2] + (*row)[0];
  polybench_stop_instruments
  polybench_print_instruments

  POLYBENCH_DCE_ONLY_CODE fprintf(stderr, "%0.2f\n", total[0]);
  POLYBENCH_FREE_ARRAY(A)
  polybench_free_data(row);
  return percentDiff(9, total[0]) > 0 || rtclock() < 0;
  /* clang-format on */
}

#ifdef INCLUDE_LIBRARY_LAST
#include <polybench.c>
#endif
