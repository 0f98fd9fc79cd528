// Each item compares 16 elements. Equal bits agree even if they are a NaN's.
kernel void note_difference(global const T* a, Index first_a, global const T* b, Index first_b,
                            Index count, T leeway, global uint* differs) {
  for (Index i = get_group_id(0) * 16 * 256 + get_local_id(0), left = 16; left > 0 && i < count;
       i += 256, left--) {
    const union {
      T value;
      uint words[sizeof(T) / 4];
    } x = {a[first_a + i]}, y = {b[first_b + i]};
    if (x.words[0] == y.words[0] && x.words[sizeof(T) / 4 - 1] == y.words[sizeof(T) / 4 - 1])
      continue;
    if (leeway == 0 || !(x.value - y.value <= leeway && y.value - x.value <= leeway))
      atomic_or(differs, 1);
  }
}
