// Copies from global to shared memory that pass no register. Before sm_80 they are plain copies.
#pragma once

#include <cuda_runtime.h>

namespace cuda {

/// `Count` elements that move in one instruction.
template <class T, int Count> struct alignas(Count * sizeof(T)) Pack {
  T at[Count];
};

template <int Count, class T> __device__ Pack<T, Count>& pack_at(T* address) {
  return *reinterpret_cast<Pack<T, Count>*>(address);
}
template <int Count, class T> __device__ const Pack<T, Count>& pack_at(const T* address) {
  return *reinterpret_cast<const Pack<T, Count>*>(address);
}

/// Keeps a value in its register. The compiler would compute it again in every step of a loop.
template <class Integer> __device__ Integer pinned(Integer value) {
  asm("" : "+r"(value));
  return value;
}
template <class T> __device__ T* pinned(T* address) {
  asm("" : "+l"(address));
  return address;
}

/// Places in shared memory are kept as numbers, which take one register each.
template <class T> __device__ T* in_shared(unsigned address) {
  return static_cast<T*>(__cvta_shared_to_generic(address));
}

/// For a few lanes of a warp. The compiler may make a branch of an `if`, and the shuffles after it
/// are then many times slower.
template <class T> __device__ void load_shared_if(bool wanted, T& to, const T* from) {
  const unsigned shared = __cvta_generic_to_shared(from), flag = wanted;
  if constexpr (sizeof(T) == 8)
    asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p ld.shared.f64 %0, [%1];}"
                 : "+d"(to)
                 : "r"(shared), "r"(flag));
  else
    asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p ld.shared.f32 %0, [%1];}"
                 : "+f"(to)
                 : "r"(shared), "r"(flag));
}

/// Likewise, if any bit of `flag` is set. It also keeps the compiler from moving the work on
/// `cells` into a branch.
template <class T, int Count> __device__ void store_if(unsigned flag, T* to, Pack<T, Count> cells) {
  static_assert(Count <= 2);
  // NOLINTBEGIN(bugprone-branch-clone): the instructions differ
  if constexpr (sizeof(T) == 8 && Count == 2)
    asm volatile(
        "{.reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.v2.f64 [%1], {%2, %3};}" ::"r"(flag),
        "l"(to), "d"(cells.at[0]), "d"(cells.at[1]));
  else if constexpr (sizeof(T) == 8)
    asm volatile("{.reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.f64 [%1], %2;}" ::"r"(flag),
                 "l"(to), "d"(cells.at[0]));
  else if constexpr (Count == 2)
    asm volatile(
        "{.reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.v2.f32 [%1], {%2, %3};}" ::"r"(flag),
        "l"(to), "f"(cells.at[0]), "f"(cells.at[1]));
  else
    asm volatile("{.reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.f32 [%1], %2;}" ::"r"(flag),
                 "l"(to), "f"(cells.at[0]));
  // NOLINTEND(bugprone-branch-clone)
}

/// Starts to copy the first `valid` of `Count` elements, and zeroes the rest.
template <int Count, class T> __device__ void copy_async(T* to, const T* from, int valid = Count) {
#if __CUDA_ARCH__ >= 800
  constexpr int bytes = Count * sizeof(T);
  const unsigned shared = __cvta_generic_to_shared(to), valid_bytes = valid * sizeof(T);
  if constexpr (bytes == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared), "l"(from),
                 "r"(valid_bytes));
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(shared), "l"(from),
                 "n"(bytes), "r"(valid_bytes));
#else
#pragma unroll
  for (int element = 0; element < Count; element++)
    to[element] = element < valid ? from[element] : T(0);
#endif
}

/// Starts to copy `Count` elements if they are `present`, or else zeros. Cheaper than a count.
template <int Count, class T>
__device__ void copy_async_or_zero(T* to, const T* from, bool present) {
#if __CUDA_ARCH__ >= 800
  constexpr int bytes = Count * sizeof(T);
  const unsigned shared = __cvta_generic_to_shared(to), flag = present;
  if constexpr (bytes == 16)
    asm volatile(
        "{.reg .pred absent; setp.eq.u32 absent, %2, 0;"
        "cp.async.cg.shared.global [%0], [%1], 16, absent;}" ::"r"(shared),
        "l"(from), "r"(flag));
  else
    asm volatile(
        "{.reg .pred absent; setp.eq.u32 absent, %3, 0;"
        "cp.async.ca.shared.global [%0], [%1], %2, absent;}" ::"r"(shared),
        "l"(from), "n"(bytes), "r"(flag));
#else
  pack_at<Count>(to) = present ? pack_at<Count>(from) : Pack<T, Count>{};
#endif
}

/// Makes one group of the copies that this thread started since the last call.
__device__ inline void close_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits until at most `Pending` of this thread's groups are under way.
template <int Pending> __device__ void await_copy_groups() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

__device__ inline void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

}  // namespace cuda
