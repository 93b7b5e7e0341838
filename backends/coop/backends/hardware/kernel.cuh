// The door to the hardware inside kernels. No provider calls an intrinsic or writes PTX.
#pragma once

#include <cuda/std/cstdint>

#include <coop/backends/hardware/target.hpp>
#include <coop/registry/operators.hpp>

#if defined(COOP_EMULATOR)
#include <coop/backends/emulator/kernel.hpp>
#else
#include <coop/backends/hardware/native.cuh>
#endif

namespace coop::hardware {

using word = cuda::std::uint32_t;
using lane_mask = cuda::std::uint32_t;
inline constexpr lane_mask all_lanes = ~lane_mask{0};

COOP_DEVICE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
COOP_DEVICE dim3 block_shape() { return {blockDim.x, blockDim.y, blockDim.z}; }
COOP_DEVICE unsigned block_index() { return blockIdx.x; }
COOP_DEVICE cuda::std::int64_t rank_in_grid() {
  return blockIdx.x + (cuda::std::int64_t{gridDim.x} * (blockIdx.y + (gridDim.y * blockIdx.z)));
}
COOP_DEVICE cuda::std::int64_t blocks_in_grid() { return cuda::std::int64_t{gridDim.x} * (gridDim.y * gridDim.z); }

COOP_DEVICE void sync_lanes(lane_mask mask) { __syncwarp(mask); }
COOP_DEVICE bool any_lane(lane_mask mask, bool flag) { return __any_sync(mask, static_cast<int>(flag)) != 0; }
COOP_DEVICE lane_mask lanes_where(lane_mask mask, bool flag) {
  return __ballot_sync(mask, static_cast<int>(flag)) & mask;
}
COOP_DEVICE lane_mask lanes_alike(lane_mask mask, word label) { return __match_any_sync(mask, label); }
COOP_DEVICE word shuffle(lane_mask mask, word value, int source, int width) {
  return __shfl_sync(mask, value, source, width);
}
COOP_DEVICE word shuffle_xor(lane_mask mask, word value, int lane_bits) {
  return __shfl_xor_sync(mask, value, lane_bits);
}

template <architecture Arch>
inline constexpr bool has_warp_reduction = Arch >= sm_80;

/// Any operation but a product, on `int` or `unsigned`.
template <architecture Arch, operation Kind, class Word>
  requires has_warp_reduction<Arch>
COOP_DEVICE Word reduce_lanes(lane_mask mask, Word value) {
  if constexpr (Kind == operation::sum) {
    return __reduce_add_sync(mask, value);
  } else if constexpr (Kind == operation::least) {
    return __reduce_min_sync(mask, value);
  } else if constexpr (Kind == operation::greatest) {
    return __reduce_max_sync(mask, value);
  } else if constexpr (Kind == operation::bit_and) {
    return __reduce_and_sync(mask, value);
  } else if constexpr (Kind == operation::bit_or) {
    return __reduce_or_sync(mask, value);
  } else {
    return __reduce_xor_sync(mask, value);
  }
}

/// Whether integer multiply-adds have a pipe of their own beside the half-rate one for compare, select, min and max.
template <architecture Arch>
inline constexpr bool has_spare_multiplier = Arch < sm_100;

COOP_DEVICE void sync_block() { __syncthreads(); }
COOP_DEVICE bool any_in_block(bool flag) { return __syncthreads_or(static_cast<int>(flag)) != 0; }
COOP_DEVICE int count_in_block(bool flag) { return __syncthreads_count(static_cast<int>(flag)); }

COOP_DEVICE word multiply_high(word left, word right) { return __umulhi(left, right); }
COOP_DEVICE word distance(word from, word to) { return __usad(from, to, 0); }
/// The low 16 bits of `both` for a `half` of 0, and the high ones for 1.
COOP_DEVICE word half_of(word both, unsigned half) { return __byte_perm(both, 0, 0x4410 + (half * 0x22)); }
COOP_DEVICE int leading_zeros(word value) { return __clz(static_cast<int>(value)); }
COOP_DEVICE int count_ones(word value) { return __popc(value); }
COOP_DEVICE int lowest_one(word value) { return __ffs(static_cast<int>(value)) - 1; }
/// The place of the one that has `index` ones below it.
COOP_DEVICE int nth_one(word value, int index) { return static_cast<int>(__fns(value, 0, index + 1)); }

/// Orders this thread's accesses for every other thread of the GPU.
COOP_DEVICE void fence() { __threadfence(); }
COOP_DEVICE void fence_in_block() { __threadfence_block(); }

// Relaxed atomics.
template <class T>
COOP_DEVICE T fetch_add(T* address, T amount) {
  return atomicAdd(address, amount);
}
template <class T>
COOP_DEVICE void raise_to(T* address, T least) {
  atomicMax(address, least);
}
template <class T>
COOP_DEVICE bool replace_if_equal(T* address, T expected, T desired) {
  return atomicCAS(address, expected, desired) == expected;
}
template <class T>
COOP_DEVICE T load_atomically(const T* address) {
  return *static_cast<const volatile T*>(address);
}
template <class T>
COOP_DEVICE void store_atomically(T* address, T value) {
  *static_cast<volatile T*>(address) = value;
}

}  // namespace coop::hardware
