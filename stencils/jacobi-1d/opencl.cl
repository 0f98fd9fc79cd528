void sweep(local const T* from, local T* to, int first, int end) {
  for (int x = first + get_local_id(0); x < end; x += 256)
    to[x] = (T)0.33333 * (from[x - 1] + from[x] + from[x + 1]);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Each sweep spoils one more cell at either end of the piece. Of B only the two ends matter.
kernel void advance(const VECTOR(from), const VECTOR(B), VECTOR(to), Index steps) {
  local T a[PIECE], b[PIECE];
  const Index halo = 2 * steps, n = from.size, start = get_group_id(0) * (PIECE - 2 * halo) - halo;
  for (int x = get_local_id(0); x < PIECE; x += 256) {
    const Index i = start + x;
    a[x] = i >= 0 && i < n ? AT1(from, i) : 0;
    b[x] = i == 0 || i == n - 1 ? AT1(B, i) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int first = max(1 - start, (Index)1), end = min(n - start, (Index)PIECE) - 1;
  for (Index step = 0; step < steps; step++) {
    sweep(a, b, first, end);
    sweep(b, a, first, end);
  }
  for (int x = halo + get_local_id(0); x < PIECE - halo && start + x < n; x += 256)
    AT1(to, start + x) = a[x];
}
