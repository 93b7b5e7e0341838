// Function and constant annotations that mean the same under nvcc, clang, the emulator and a plain C++ compiler.
#pragma once

#if defined(__CUDACC__) || defined(__CUDA__)
#define COOP_CUDA_COMPILER
#define COOP_DEVICE __device__ __forceinline__
#define COOP_HOST_DEVICE __host__ __device__ __forceinline__
#define COOP_UNROLL _Pragma("unroll")
#define COOP_NO_UNROLL _Pragma("unroll 1")
#else
#define COOP_DEVICE inline
#define COOP_HOST_DEVICE inline
#define COOP_UNROLL
#define COOP_NO_UNROLL
#endif

// Defined where this translation unit can hold kernels.
#if defined(COOP_CUDA_COMPILER) || defined(COOP_EMULATOR)
#define COOP_KERNELS
#endif

// nvcc lets a kernel bind a reference only to a constant that lives on the device.
#if defined(__NVCC__) && defined(__CUDA_ARCH__)
#define COOP_CONSTANT __device__ constexpr
#else
#define COOP_CONSTANT inline constexpr
#endif
