// The door to the hardware inside kernels. No provider calls an intrinsic or writes PTX.
#pragma once

#include <cuda/std/cstdint>

#include <coop/backends/hardware/target.hpp>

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

COOP_DEVICE void sync_lanes(lane_mask mask) { __syncwarp(mask); }
COOP_DEVICE bool any_lane(lane_mask mask, bool flag) { return __any_sync(mask, static_cast<int>(flag)) != 0; }
COOP_DEVICE int count_lanes(lane_mask mask, bool flag) {
  return __popc(__ballot_sync(mask, static_cast<int>(flag)) & mask);
}
COOP_DEVICE word shuffle(lane_mask mask, word value, int source, int width) {
  return __shfl_sync(mask, value, source, width);
}
COOP_DEVICE word shuffle_xor(lane_mask mask, word value, int lane_bits) {
  return __shfl_xor_sync(mask, value, lane_bits);
}

template <architecture Arch>
inline constexpr bool has_warp_reduction = Arch >= sm_80;

/// `Word` is a parameter so that older architectures never look the intrinsic up.
template <architecture Arch, class Word>
  requires has_warp_reduction<Arch>
COOP_DEVICE word warp_min(Word value) {
  return __reduce_min_sync(all_lanes, value);
}

/// Whether integer multiply-adds have a pipe of their own beside the half-rate one for compare, select, min and max.
template <architecture Arch>
inline constexpr bool has_spare_multiplier = Arch < sm_100;

COOP_DEVICE void sync_block() { __syncthreads(); }
COOP_DEVICE bool any_in_block(bool flag) { return __syncthreads_or(static_cast<int>(flag)) != 0; }
COOP_DEVICE int count_in_block(bool flag) { return __syncthreads_count(static_cast<int>(flag)); }

COOP_DEVICE word distance(word from, word to) { return __usad(from, to, 0); }
COOP_DEVICE int leading_zeros(word value) { return __clz(static_cast<int>(value)); }

}  // namespace coop::hardware
