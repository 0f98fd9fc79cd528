// The buffer holds zeros, so the store never happens; it only keeps the load alive.
kernel void read_through_cache(global uint4* words) {
  const uint4 value = words[get_global_id(0)];
  if ((value.x | value.y | value.z | value.w) != 0) words[get_global_id(0)].x = 0;
}
