// Kernels that machine_code.cmake requires to compile to the same instructions, and a sort that must not spill.
#include <coop/coop.cuh>

namespace {

/// Through `this_block`, so that every kernel has its check of the block's shape.
__device__ int own_flag(const int* flags) { return flags[coop::this_block<64>{}.rank()]; }

}  // namespace

extern "C" __global__ void by_hand(int* flags) {
  flags[threadIdx.x] = __any_sync(~0U, static_cast<int>(own_flag(flags) > 0)) != 0 ? 5 : 7;
}

extern "C" __global__ void by_warp(int* flags) {
  const coop::this_warp warp{coop::this_block<64>{}};
  flags[threadIdx.x] = coop::any_of(coop::broadcasted, warp, own_flag(flags) > 0) ? 5 : 7;
}

extern "C" __global__ void by_view(int* flags) {
  const coop::this_warp warp{coop::this_block<64>{}};
  const coop::group_view view{coop::group_view{warp, coop::in_warps}, coop::in_threads};
  flags[threadIdx.x] = coop::any_of(coop::broadcasted, view, own_flag(flags) > 0) ? 5 : 7;
}

void sort_by_default(std::span<unsigned> keys) { coop::radix_sort_keys(coop::device{}, keys, keys); }
