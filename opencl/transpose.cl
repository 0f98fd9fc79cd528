// A group of 32 × 8 items turns a tile of 32 × 32 in local memory, so that it reads and writes
// along rows. With `mirrors`, both matrices are one, and only the cells above its diagonal are
// written.
kernel void transpose(const MATRIX(from), MATRIX(to), Index mirrors) {
  local T tile[32][33];
  const Cell corner = tile_corner(from.cols, 32, 32);
  const int x = get_local_id(0);
  for (int y = get_local_id(1); y < 32; y += 8) {
    const Index i = corner.i + y, j = corner.j + x;
    if (i < from.rows && j < from.cols && (!mirrors || j < i)) tile[y][x] = AT(from, i, j);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_local_id(1); y < 32; y += 8) {
    const Index i = corner.i + x, j = corner.j + y;
    if (i < from.rows && j < from.cols && (!mirrors || j < i)) AT(to, j, i) = tile[x][y];
  }
}
