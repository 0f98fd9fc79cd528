// Arithmetic is the limit, if the operands keep up. A group of 16 × 16 items computes a square tile
// of C from slabs of A and B in local memory. Each item keeps CELLS × CELLS sums in registers, 16
// cells apart, so that neighbouring items read neighbouring elements.
#define SIDE (16 * CELLS)
#define DEPTH (64 / CELLS)

// slab[k][x] ← the operand at (first_k + k, first_x + x), where k runs down its stored rows unless
// `k_is_along_rows`. Either way neighbouring items read neighbouring elements.
void load_slab(local T slab[DEPTH][SIDE + 1], const MATRIX(X), bool k_is_along_rows, Index first_k,
               Index first_x) {
  for (int at = get_local_id(1) * 16 + get_local_id(0); at < DEPTH * SIDE; at += 256) {
    const int k = k_is_along_rows ? at % DEPTH : at / SIDE,
              x = k_is_along_rows ? at / DEPTH : at % SIDE;
    const Index i = k_is_along_rows ? first_x + x : first_k + k,
                j = k_is_along_rows ? first_k + k : first_x + x;
    slab[k][x] = i < X.rows && j < X.cols ? AT(X, i, j) : 0;
  }
}

kernel __attribute__((reqd_work_group_size(16, 16, 1))) void multiply(T alpha, const MATRIX(A),
                                                                      Index a_is_transposed,
                                                                      const MATRIX(B),
                                                                      Index b_is_transposed, T beta,
                                                                      MATRIX(C), Index only_lower) {
  local T of_a[DEPTH][SIDE + 1], of_b[DEPTH][SIDE + 1];
  const Cell corner = tile_corner(C.cols, SIDE, SIDE);
  const int x = get_local_id(0), y = get_local_id(1);
  const Index depth = only_lower && corner.j > corner.i ? 0 : a_is_transposed ? A.rows : A.cols;

  T sums[CELLS][CELLS] = {{0}};
  for (Index first_k = 0; first_k < depth; first_k += DEPTH) {
    load_slab(of_a, PASS(A), !a_is_transposed, first_k, corner.i);
    load_slab(of_b, PASS(B), b_is_transposed, first_k, corner.j);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; k++) {
#pragma unroll
      for (int row = 0; row < CELLS; row++)
#pragma unroll
        for (int col = 0; col < CELLS; col++)
          sums[row][col] += of_a[k][y + 16 * row] * of_b[k][x + 16 * col];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (int row = 0; row < CELLS; row++)
#pragma unroll
    for (int col = 0; col < CELLS; col++) {
      const Index i = corner.i + y + 16 * row, j = corner.j + x + 16 * col;
      if (i < C.rows && j < C.cols && !(only_lower && j > i))
        AT(C, i, j) = alpha * sums[row][col] + (beta == 0 ? 0 : beta * AT(C, i, j));
    }
}
