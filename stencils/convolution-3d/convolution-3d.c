/* convolution-3d: a weighted sum over the 3 x 3 x 3 neighbourhood of each interior cell */
#include "convolution-3d.h"

static void make_inputs(int ni, int nj, int nk, DATA_TYPE POLYBENCH_3D(w, 3, 3, 3, 3, 3, 3),
                        DATA_TYPE POLYBENCH_3D(A, NI, NJ, NK, ni, nj, nk),
                        DATA_TYPE POLYBENCH_3D(B, NI, NJ, NK, ni, nj, nk)) {
  for (int f = 0; f < 27; f++)
    w[f / 9][f / 3 % 3][f % 3] = (DATA_TYPE)(f % 7 - 3) / 10;
  for (long long i = 0; i < ni; i++)
    for (long long j = 0; j < nj; j++)
      for (long long k = 0; k < nk; k++) {
        A[i][j][k] = (DATA_TYPE)((3 * i + 5 * j + 7 * k) % 17) / 17;
        B[i][j][k] = 0;
      }
}

static void dump_outputs(int ni, int nj, int nk,
                         DATA_TYPE POLYBENCH_3D(B, NI, NJ, NK, ni, nj, nk)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("B");
  for (long long i = 0; i < ni; i++)
    for (long long j = 0; j < nj; j++)
      for (long long k = 0; k < nk; k++)
        polybench_dump_value((i * nj + j) * nk + k, B[i][j][k]);
  POLYBENCH_DUMP_END("B");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_convolution_3d(int ni, int nj, int nk,
                                  DATA_TYPE POLYBENCH_3D(w, 3, 3, 3, 3, 3, 3),
                                  DATA_TYPE POLYBENCH_3D(A, NI, NJ, NK, ni, nj, nk),
                                  DATA_TYPE POLYBENCH_3D(B, NI, NJ, NK, ni, nj, nk)) {
  int i, j, k, a, b, c;

#pragma scop
  for (i = 1; i < _PB_NI - 1; i++)
    for (j = 1; j < _PB_NJ - 1; j++)
      for (k = 1; k < _PB_NK - 1; k++) {
        B[i][j][k] = 0;
        for (a = 0; a < 3; a++)
          for (b = 0; b < 3; b++)
            for (c = 0; c < 3; c++)
              B[i][j][k] += w[a][b][c] * A[i + a - 1][j + b - 1][k + c - 1];
      }
#pragma endscop
}

int main(int argc, char** argv) {
  const int ni = NI, nj = NJ, nk = NK;
  POLYBENCH_3D_ARRAY_DECL(w, DATA_TYPE, 3, 3, 3, 3, 3, 3);
  POLYBENCH_3D_ARRAY_DECL(A, DATA_TYPE, NI, NJ, NK, ni, nj, nk);
  POLYBENCH_3D_ARRAY_DECL(B, DATA_TYPE, NI, NJ, NK, ni, nj, nk);
  make_inputs(ni, nj, nk, POLYBENCH_ARRAY(w), POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));

  polybench_set_program_flops(54.0 * (ni - 2) * (nj - 2) * (nk - 2));
  polybench_start_instruments;
  kernel_convolution_3d(ni, nj, nk, POLYBENCH_ARRAY(w), POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(ni, nj, nk, POLYBENCH_ARRAY(B)));
  POLYBENCH_FREE_ARRAY(w);
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(B);
  return 0;
}
