// An item has a strip of 8 cells in one column of the tile.
#define STRIP 8

void sweep(local const T from[ROWS][COLS], local T to[ROWS][COLS], int first, int end) {
  const int x = get_local_id(0);
  for (int y = first; y < end; y++)
    to[y][x] =
        (T)0.2 * (from[y][x] + from[y][x - 1] + from[y][x + 1] + from[y + 1][x] + from[y - 1][x]);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Each sweep spoils one more ring of the tile. Of B only the border matters.
kernel void advance(const MATRIX(from), const MATRIX(B), MATRIX(to), Index steps) {
  local T a[ROWS][COLS], b[ROWS][COLS];
  const int halo = 2 * steps, x = get_local_id(0), top = STRIP * get_local_id(1);
  const Cell corner = tile_corner(from.cols, ROWS - 2 * halo, COLS - 2 * halo);
  const Index n = from.rows, start = corner.i - halo, j = corner.j - halo + x;
  for (int y = top; y < top + STRIP; y++) {
    const Index i = start + y;
    const bool is_inside = i >= 0 && i < n && j >= 0 && j < n;
    a[y][x] = is_inside ? AT(from, i, j) : 0;
    b[y][x] = is_inside && (i == 0 || i == n - 1 || j == 0 || j == n - 1) ? AT(B, i, j) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const bool changes = x > 0 && x < COLS - 1 && j > 0 && j < n - 1;
  const int first = max(max(1 - start, (Index)1), (Index)top);
  const int end = changes ? min(min(n - start, (Index)ROWS) - 1, (Index)top + STRIP) : 0;
  for (Index step = 0; step < steps; step++) {
    sweep(a, b, first, end);
    sweep(b, a, first, end);
  }
  if (x < halo || x >= COLS - halo || j >= n) return;
  for (int y = max(top, halo); y < min(top + STRIP, ROWS - halo) && start + y < n; y++)
    AT(to, start + y, j) = a[y][x];
}
