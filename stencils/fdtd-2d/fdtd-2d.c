/* fdtd-2d: Maxwell's equations on Yee's staggered grid, driven by a source along the first row */
#include "fdtd-2d.h"

static void make_inputs(int tmax, int nx, int ny, DATA_TYPE POLYBENCH_2D(ex, NX, NY, nx, ny),
                        DATA_TYPE POLYBENCH_2D(ey, NX, NY, nx, ny),
                        DATA_TYPE POLYBENCH_2D(hz, NX, NY, nx, ny),
                        DATA_TYPE POLYBENCH_1D(fict, TMAX, tmax)) {
  for (int t = 0; t < tmax; t++)
    fict[t] = (DATA_TYPE)t;
  for (long long i = 0; i < nx; i++)
    for (long long j = 0; j < ny; j++) {
      ex[i][j] = (DATA_TYPE)i * (j + 1) / nx;
      ey[i][j] = (DATA_TYPE)i * (j + 2) / ny;
      hz[i][j] = (DATA_TYPE)i * (j + 3) / nx;
    }
}

static void dump_outputs(int nx, int ny, DATA_TYPE POLYBENCH_2D(ex, NX, NY, nx, ny),
                         DATA_TYPE POLYBENCH_2D(ey, NX, NY, nx, ny),
                         DATA_TYPE POLYBENCH_2D(hz, NX, NY, nx, ny)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("ex");
  for (long long i = 0; i < nx; i++)
    for (long long j = 0; j < ny; j++)
      polybench_dump_value(i * nx + j, ex[i][j]);
  POLYBENCH_DUMP_END("ex");
  /* PolyBench/C closes the dump here, and stored dumps are compared byte for byte. */
  POLYBENCH_DUMP_FINISH;
  POLYBENCH_DUMP_BEGIN("ey");
  for (long long i = 0; i < nx; i++)
    for (long long j = 0; j < ny; j++)
      polybench_dump_value(i * nx + j, ey[i][j]);
  POLYBENCH_DUMP_END("ey");
  POLYBENCH_DUMP_BEGIN("hz");
  for (long long i = 0; i < nx; i++)
    for (long long j = 0; j < ny; j++)
      polybench_dump_value(i * nx + j, hz[i][j]);
  POLYBENCH_DUMP_END("hz");
}

static void kernel_fdtd_2d(int tmax, int nx, int ny, DATA_TYPE POLYBENCH_2D(ex, NX, NY, nx, ny),
                           DATA_TYPE POLYBENCH_2D(ey, NX, NY, nx, ny),
                           DATA_TYPE POLYBENCH_2D(hz, NX, NY, nx, ny),
                           DATA_TYPE POLYBENCH_1D(fict, TMAX, tmax)) {
  int t, i, j;

#pragma scop
  for (t = 0; t < _PB_TMAX; t++) {
    for (j = 0; j < _PB_NY; j++)
      ey[0][j] = fict[t];
    for (i = 1; i < _PB_NX; i++)
      for (j = 0; j < _PB_NY; j++)
        ey[i][j] -= SCALAR_VAL(0.5) * (hz[i][j] - hz[i - 1][j]);
    for (i = 0; i < _PB_NX; i++)
      for (j = 1; j < _PB_NY; j++)
        ex[i][j] -= SCALAR_VAL(0.5) * (hz[i][j] - hz[i][j - 1]);
    for (i = 0; i < _PB_NX - 1; i++)
      for (j = 0; j < _PB_NY - 1; j++)
        hz[i][j] -= SCALAR_VAL(0.7) * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]);
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int tmax = TMAX, nx = NX, ny = NY;
  POLYBENCH_2D_ARRAY_DECL(ex, DATA_TYPE, NX, NY, nx, ny);
  POLYBENCH_2D_ARRAY_DECL(ey, DATA_TYPE, NX, NY, nx, ny);
  POLYBENCH_2D_ARRAY_DECL(hz, DATA_TYPE, NX, NY, nx, ny);
  POLYBENCH_1D_ARRAY_DECL(fict, DATA_TYPE, TMAX, tmax);
  make_inputs(tmax, nx, ny, POLYBENCH_ARRAY(ex), POLYBENCH_ARRAY(ey), POLYBENCH_ARRAY(hz),
              POLYBENCH_ARRAY(fict));

  polybench_set_program_flops(
      tmax * (3.0 * (nx - 1) * ny + 3.0 * nx * (ny - 1) + 5.0 * (nx - 1) * (ny - 1)));
  polybench_start_instruments;
  kernel_fdtd_2d(tmax, nx, ny, POLYBENCH_ARRAY(ex), POLYBENCH_ARRAY(ey), POLYBENCH_ARRAY(hz),
                 POLYBENCH_ARRAY(fict));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(
      dump_outputs(nx, ny, POLYBENCH_ARRAY(ex), POLYBENCH_ARRAY(ey), POLYBENCH_ARRAY(hz)));
  POLYBENCH_FREE_ARRAY(ex);
  POLYBENCH_FREE_ARRAY(ey);
  POLYBENCH_FREE_ARRAY(hz);
  POLYBENCH_FREE_ARRAY(fict);
  return 0;
}
