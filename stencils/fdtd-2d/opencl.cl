kernel void advance(const VECTOR(fict), Index step, const MATRIX(ex), const MATRIX(ey),
                    const MATRIX(hz), MATRIX(new_ex), MATRIX(new_ey), MATRIX(new_hz)) {
  const Cell c = tile_cell(hz.cols);
  const Index i = c.i, j = c.j;
  if (i >= hz.rows || j >= hz.cols) return;
  T h = AT(hz, i, j);
  const T top = i == 0 ? AT1(fict, step) : AT(ey, i, j) - (T)0.5 * (h - AT(hz, i - 1, j));
  const T left = j == 0 ? AT(ex, i, j) : AT(ex, i, j) - (T)0.5 * (h - AT(hz, i, j - 1));
  if (i < hz.rows - 1 && j < hz.cols - 1) {
    const T bottom = AT(ey, i + 1, j) - (T)0.5 * (AT(hz, i + 1, j) - h);
    const T right = AT(ex, i, j + 1) - (T)0.5 * (AT(hz, i, j + 1) - h);
    h -= (T)0.7 * (right - left + bottom - top);
  }
  AT(new_ex, i, j) = left;
  AT(new_ey, i, j) = top;
  AT(new_hz, i, j) = h;
}
