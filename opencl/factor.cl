// The steps of LU, or with CHOLESKY of Cholesky, that are not products: a block on the diagonal,
// and the panels beside it. Blocks have 32 rows.

// One group of 32 × 8. Each step updates from a row and a column that it leaves alone, so it needs
// one barrier. The columns are scaled at the end.
kernel void factor_block(MATRIX(D)) {
  local T block[32][33];
  const int n = D.rows, j = get_local_id(0);
  for (int i = get_local_id(1); i < n; i += 8)
    if (j < n) block[i][j] = CHOLESKY && j > i ? AT(D, j, i) : AT(D, i, j);
  for (int k = 0; k < n; k++) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = get_local_id(1); i < n; i += 8)
      if (i > k && j > k && j < n) block[i][j] -= block[i][k] / block[k][k] * block[k][j];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(1); i < n; i += 8)
#if CHOLESKY
    if (j <= i) AT(D, i, j) = j == i ? sqrt(block[j][j]) : block[i][j] / sqrt(block[j][j]);
#else
    if (j < n) AT(D, i, j) = j < i ? block[i][j] / block[j][j] : block[i][j];
#endif
}

// An item solves one row of `below` or one column of `beside`, in registers. The groups of 64 for
// the rows come first.
kernel void solve_panels(const MATRIX(D), MATRIX(below), MATRIX(beside)) {
  local T triangle[32][33];
  const Index groups_below = (below.rows + 63) / 64;
  const bool is_row = get_group_id(0) < groups_below;
  for (int at = get_local_id(0); at < 32 * 32; at += 64) {
    const int i = at / 32, j = at % 32;
    if (j <= i)
      triangle[i][j] = !is_row ? j == i ? 1 : AT(D, i, j) : CHOLESKY ? AT(D, i, j) : AT(D, j, i);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const Index line = get_global_id(0) - (is_row ? 0 : 64 * groups_below);
  if (line >= below.rows) return;
  global T* cells = is_row ? &AT(below, line, 0) : &AT(beside, 0, line);
  const Index step = is_row ? 1 : beside.stride;
  T solved[32];
#pragma unroll
  for (int i = 0; i < 32; i++) {
    T rest = cells[i * step];
#pragma unroll
    for (int k = 0; k < 32; k++)
      if (k < i) rest -= triangle[i][k] * solved[k];
    cells[i * step] = solved[i] = rest / triangle[i][i];
  }
}
