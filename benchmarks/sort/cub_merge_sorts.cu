// CUB's WarpMergeSort and BlockMergeSort in the row BENCH_ROW. Both are always stable.
#include <cub/block/block_merge_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cuda/std/functional>

#include "cases.cuh"

namespace {

template <class Case>
struct cub_merge_sort : bench::contender_base<Case> {
  using key = typename Case::key;
  using value = std::conditional_t<Case::pairs, std::uint32_t, cub::NullType>;
  using compare = std::conditional_t<Case::opaque, bench::opaque_less, cuda::std::less<>>;
  static constexpr int groups = Case::block_threads / Case::group_threads;
  using sorter =
      std::conditional_t<groups == 1, cub::BlockMergeSort<key, Case::block_threads, Case::items, value>,
                         cub::WarpMergeSort<key, Case::items, groups == 1 ? 32 : Case::group_threads, value>>;
  using storage = typename sorter::TempStorage[groups];

  __device__ __forceinline__ void operator()(key (&keys)[Case::items], std::uint32_t (&values)[Case::items],
                                             bench::controls given, storage& scratch) const {
    // Each merge round starts with a sync, so the storage can be used again at once.
    sorter sort{scratch[groups == 1 ? 0 : threadIdx.x / Case::group_threads]};
    if constexpr (Case::pairs && Case::partial) {
      sort.Sort(keys, values, compare{}, given.valid_items, key{UINT32_MAX});
    } else if constexpr (Case::pairs) {
      sort.Sort(keys, values, compare{});
    } else if constexpr (Case::partial) {
      sort.Sort(keys, compare{}, given.valid_items, key{UINT32_MAX});
    } else {
      sort.Sort(keys, compare{});
    }
  }
};

const bool entered = bench::enter_row<bench::row::BENCH_ROW, cub_merge_sort>("cub_merge");

}  // namespace
