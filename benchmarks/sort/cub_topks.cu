// CUB's block top-k in the row group.topk, followed by its merge sort where the case is sorted.
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_topk.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cuda/std/functional>

#include "cases.cuh"

namespace peers {

/// The sort takes the result where it lies, in the first threads, or after it is `Spread` over more of them.
template <bool Spread>
struct cub_topk {
  template <class Case>
  struct of : bench::contender_base<Case> {
    static constexpr int k = Case::k;
    static constexpr bool sorts = !Case::unordered && k > 1;
    static constexpr bool serves = sorts || !Spread;
    static constexpr bool keeps_ties = false;

    static constexpr int sorters =
        Spread ? std::min(k, k <= 128 ? 32 : Case::block_threads) : std::max(k / Case::items, 1);
    static constexpr int result_items = sorts ? k / sorters : Case::items;
    static constexpr bool in_warp = sorters <= 32;

    using selector = cub::detail::block_topk<float, Case::block_threads, Case::items, std::uint32_t>;
    using sorter =
        std::conditional_t<in_warp, cub::WarpMergeSort<float, result_items, std::min(sorters, 32), std::uint32_t>,
                           cub::BlockMergeSort<float, Case::block_threads, result_items, std::uint32_t>>;
    union storage {
      typename selector::TempStorage selecting;
      typename sorter::TempStorage sorting;
      float2 spreading[k];
    };

    __device__ __forceinline__ void operator()(float (&keys)[Case::items], std::uint32_t (&values)[Case::items],
                                               bench::controls given, storage& scratch) const {
      selector{scratch.selecting}.template max_pairs<true>(keys, values, k, given.valid_items);
      __syncthreads();
      if constexpr (sorts) {
        if constexpr (Spread) spread(keys, values, scratch);
        auto& best_keys = reinterpret_cast<float (&)[result_items]>(keys);
        auto& best_values = reinterpret_cast<std::uint32_t (&)[result_items]>(values);
        if constexpr (in_warp || sorters == Case::block_threads) {
          if (threadIdx.x < sorters) sorter{scratch.sorting}.Sort(best_keys, best_values, cuda::std::greater<>{});
        } else {
          sorter{scratch.sorting}.Sort(best_keys, best_values, cuda::std::greater<>{}, k, -INFINITY);
        }
        __syncthreads();
      }
    }

    __device__ __forceinline__ static void spread(float (&keys)[Case::items], std::uint32_t (&values)[Case::items],
                                                  storage& scratch) {
#pragma unroll
      for (int index = 0; index < Case::items; ++index) {
        const unsigned position = (threadIdx.x * Case::items) + index;
        if (position < k) scratch.spreading[position] = {keys[index], __uint_as_float(values[index])};
      }
      __syncthreads();
#pragma unroll
      for (int index = 0; index < result_items; ++index) {
        if (threadIdx.x >= sorters) continue;
        const float2 pair = scratch.spreading[(index * sorters) + threadIdx.x];
        keys[index] = pair.x;
        values[index] = __float_as_uint(pair.y);
      }
      __syncthreads();
    }
  };
};

const bool entered = bench::enter_row<bench::row::topk, cub_topk<false>::of>("cub_topk") &&
                     bench::enter_row<bench::row::topk, cub_topk<true>::of>("cub_topk_spread");

}  // namespace peers
