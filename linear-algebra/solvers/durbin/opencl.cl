// An element and its mirror image are updated together, which needs no second array.
kernel void recursion(const VECTOR(r), VECTOR(y)) {
  local T room[256];
  const Index own = get_local_id(0);
  T error = 1;
  for (Index k = 0; k < r.size; k++) {
    T sum = 0;
    for (Index i = own; i < k; i += 256)
      sum += AT1(r, k - i - 1) * AT1(y, i);
    barrier(CLK_GLOBAL_MEM_FENCE);
    const T reflection = -(AT1(r, k) + sum_across(sum, room)) / error;
    for (Index i = own; i < (k + 1) / 2; i += 256) {
      const T low = AT1(y, i), high = AT1(y, k - i - 1);
      AT1(y, i) = low + reflection * high;
      AT1(y, k - i - 1) = high + reflection * low;
    }
    if (own == 0) AT1(y, k) = reflection;
    error *= 1 - reflection * reflection;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
