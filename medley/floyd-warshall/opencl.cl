// No path through a cell past the edge is an improvement, and no sum overflows.
#define FAR 1000000000

void load_tile(local T tile[32][33], const MATRIX(path), Index row, Index col) {
  const Index j = 32 * col + get_local_id(0);
  for (int y = get_local_id(1); y < 32; y += 8)
    tile[y][get_local_id(0)] =
        32 * row + y < path.rows && j < path.cols ? AT(path, 32 * row + y, j) : FAR;
}

Index skipping(Index tile, Index pivots) { return tile + (tile >= pivots); }

// The pivots' own tile, or else the others of their row and then of their column. No entry is
// negative, so a pivot's row and column cannot improve, and nobody writes what others read.
kernel void close_tiles(MATRIX(path), Index pivots, Index is_own) {
  local T tile[32][33], of_pivots[32][33];
  const Index others = max(get_num_groups(0) / 2, (size_t)1),
              other = skipping(get_group_id(0) % others, pivots);
  const bool in_row = is_own || get_group_id(0) < others, in_column = is_own || !in_row;
  const Index row = in_row ? pivots : other, col = in_column ? pivots : other;
  const int x = get_local_id(0);
  load_tile(tile, PASS(path), row, col);
  load_tile(of_pivots, PASS(path), pivots, pivots);
  for (int k = 0; k < 32; k++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < 32; y += 8) {
      const T through =
          (in_column ? tile[y][k] : of_pivots[y][k]) + (in_row ? tile[k][x] : of_pivots[k][x]);
      if (through < tile[y][x]) tile[y][x] = through;
    }
  }
  for (int y = get_local_id(1); y < 32; y += 8)
    if (32 * row + y < path.rows && 32 * col + x < path.cols)
      AT(path, 32 * row + y, 32 * col + x) = tile[y][x];
}

kernel void relax_others(MATRIX(path), Index pivots) {
  local T to_pivots[32][33], from_pivots[32][33];
  const Cell nth = tile_corner((path.cols + 31) / 32 - 1, 1, 1);
  const Index row = skipping(nth.i, pivots), col = skipping(nth.j, pivots);
  const int x = get_local_id(0), y = get_local_id(1);
  load_tile(to_pivots, PASS(path), row, pivots);
  load_tile(from_pivots, PASS(path), pivots, col);
  barrier(CLK_LOCAL_MEM_FENCE);

  T best[4] = {FAR, FAR, FAR, FAR};
  for (int k = 0; k < 32; k++)
#pragma unroll
    for (int b = 0; b < 4; b++)
      best[b] = min(best[b], to_pivots[y + 8 * b][k] + from_pivots[k][x]);
#pragma unroll
  for (int b = 0; b < 4; b++) {
    const Index i = 32 * row + y + 8 * b, j = 32 * col + x;
    if (i < path.rows && j < path.cols) AT(path, i, j) = min(AT(path, i, j), best[b]);
  }
}
