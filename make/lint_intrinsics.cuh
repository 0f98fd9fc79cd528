// Intrinsics of nvcc that clang's CUDA headers lack, declared for clang-tidy alone.
#pragma once

template <class T> __device__ T __ldlu(const T* address);
template <class T> __device__ void __stcg(T* address, T value);
template <class T> __device__ void __stcs(T* address, T value);
template <class T> __device__ void __stwt(T* address, T value);
template <class T> __device__ void __stwb(T* address, T value);
