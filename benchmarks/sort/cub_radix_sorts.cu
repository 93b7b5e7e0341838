// CUB's BlockRadixSort in the row BENCH_ROW, with digits of BENCH_DIGIT_BITS.
#include <cub/block/block_radix_sort.cuh>

#include "cases.cuh"

namespace {

template <class Case>
struct cub_radix_sort : bench::contender_base<Case> {
  using key = typename Case::key;
  using sorter = cub::BlockRadixSort<key, Case::block_threads, Case::items,
                                     std::conditional_t<Case::pairs, std::uint32_t, cub::NullType>, BENCH_DIGIT_BITS>;
  using storage = typename sorter::TempStorage;

  __device__ __forceinline__ void operator()(key (&keys)[Case::items], std::uint32_t (&values)[Case::items],
                                             bench::controls given, storage& scratch) const {
    const int begin = Case::bits == 0 ? 0 : given.begin_bit;
    const int end = Case::bits == 0 ? 8 * sizeof(key) : given.end_bit;
    if constexpr (Case::pairs) {
      sorter{scratch}.Sort(keys, values, begin, end);
    } else {
      sorter{scratch}.Sort(keys, begin, end);
    }
    __syncthreads();
  }
};

const bool entered =
    bench::enter_row<bench::row::BENCH_ROW, cub_radix_sort>("cub_radix" + std::to_string(BENCH_DIGIT_BITS));

}  // namespace
