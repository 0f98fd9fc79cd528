// Arithmetic is the limit, if the operands keep up. A group of 16 × 16 items computes a square tile
// of C from slabs of A and B in local memory, while the next slabs are on their way. Each item
// keeps CELLS × CELLS sums in registers, in pairs, so that it reads local memory two at a time.
#define SIDE (16 * CELLS)
#define DEPTH (64 / CELLS)
#define SHARE (DEPTH * SIDE / 256)

typedef WIDE(2) Pair;

// An item's elements of each slab of an operand. Index k runs along the product's depth, and x
// along the tile's side. Neighbouring items read neighbouring elements.
typedef struct {
  Index next, to_element, to_slab;
  int k, x, k_step, x_step, width;
  T elements[SHARE];
} Reader;

Reader reader_of(Matrix X, bool k_is_along_rows, Index first_x) {
  const int item = get_local_id(1) * 16 + get_local_id(0);
  const int length = k_is_along_rows ? DEPTH : SIDE;
  const int row = item / length, col = item % length, rows_apart = 256 / length;
  Reader r = {.next = X.first + row * X.stride + col + first_x * (k_is_along_rows ? X.stride : 1),
              .to_element = rows_apart * X.stride,
              .to_slab = DEPTH * (k_is_along_rows ? 1 : X.stride),
              .k = k_is_along_rows ? col : row,
              .x = k_is_along_rows ? row : col,
              .k_step = k_is_along_rows ? 0 : rows_apart,
              .x_step = k_is_along_rows ? rows_apart : 0,
              .width = min((Index)SIDE, (k_is_along_rows ? X.rows : X.cols) - first_x)};
  return r;
}

void fetch_slab(Reader* r, global const T* buffer, Index depth_left) {
  const int depth = min(depth_left, (Index)DEPTH);
#pragma unroll
  for (int e = 0; e < SHARE; e++)
    r->elements[e] = r->k + e * r->k_step < depth && r->x + e * r->x_step < r->width
                         ? buffer[r->next + e * r->to_element]
                         : 0;
  r->next += r->to_slab;
}

void place_slab(const Reader* r, local Pair slab[DEPTH][SIDE / 2 + 1]) {
#pragma unroll
  for (int e = 0; e < SHARE; e++)
    ((local T*)slab[r->k + e * r->k_step])[r->x + e * r->x_step] = r->elements[e];
}

kernel __attribute__((reqd_work_group_size(16, 16, 1))) void multiply(T alpha, const MATRIX(A),
                                                                      Index a_is_transposed,
                                                                      const MATRIX(B),
                                                                      Index b_is_transposed, T beta,
                                                                      MATRIX(C), Index only_lower) {
  local Pair of_a[DEPTH][SIDE / 2 + 1], of_b[DEPTH][SIDE / 2 + 1];
  const Cell corner = tile_corner(C.cols, SIDE, SIDE);
  const int x = get_local_id(0), y = get_local_id(1);
  const Index depth = only_lower && corner.j > corner.i ? 0 : a_is_transposed ? A.rows : A.cols;
  Reader a = reader_of(A, !a_is_transposed, corner.i), b = reader_of(B, b_is_transposed, corner.j);
  fetch_slab(&a, A_buffer, depth);
  fetch_slab(&b, B_buffer, depth);

  Pair sums[CELLS][CELLS / 2] = {{0}};
  for (Index left = depth; left > 0; left -= DEPTH) {
    place_slab(&a, of_a);
    place_slab(&b, of_b);
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch_slab(&a, A_buffer, left - DEPTH);
    fetch_slab(&b, B_buffer, left - DEPTH);
#pragma unroll 4
    for (int k = 0; k < DEPTH; k++)
#pragma unroll
      for (int row = 0; row < CELLS / 2; row++)
#pragma unroll
        for (int col = 0; col < CELLS / 2; col++) {
          const Pair factors = of_a[k][y + 16 * row], cells = of_b[k][x + 16 * col];
          sums[2 * row][col] += factors.x * cells;
          sums[2 * row + 1][col] += factors.y * cells;
        }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (int row = 0; row < CELLS; row++)
#pragma unroll
    for (int col = 0; col < CELLS; col++) {
      const Index i = corner.i + 2 * y + row / 2 * 32 + row % 2,
                  j = corner.j + 2 * x + col / 2 * 32 + col % 2;
      const T sum = col % 2 == 0 ? sums[row][col / 2].x : sums[row][col / 2].y;
      if (i < C.rows && j < C.cols && !(only_lower && j > i))
        AT(C, i, j) = alpha * sum + (beta == 0 ? 0 : beta * AT(C, i, j));
    }
}
