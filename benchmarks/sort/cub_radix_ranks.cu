// Each of CUB's BlockRadixRank algorithms in the row block.radix_rank.
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/radix_rank_sort_operations.cuh>

#include "cases.cuh"

namespace peers {

template <cub::RadixRankAlgorithm Algorithm>
struct cub_rank {
  static constexpr bool matches = Algorithm >= cub::RADIX_RANK_MATCH;

  template <class Case>
  struct of : bench::contender_base<Case> {
    /// A counter for each thread and each of 256 digits leaves room for one block at most.
    static constexpr bool serves = matches || Case::bits < 8;
    /// These rank as if each warp's items were striped, and are spared the exchanges that blocked ones would need.
    static constexpr bool keeps_ties = !matches;
    using ranker =
        cub::detail::block_radix_rank_t<Algorithm, Case::block_threads, Case::bits, false, cub::BLOCK_SCAN_WARP_SCANS>;
    using storage = typename ranker::TempStorage;

    __device__ __forceinline__ void operator()(std::uint32_t (&keys)[Case::items], std::uint32_t (&values)[Case::items],
                                               bench::controls given, storage& scratch) const {
      int ranks[Case::items];
      ranker{scratch}.RankKeys(keys, ranks, cub::ShiftDigitExtractor<std::uint32_t>(given.begin_bit, Case::bits));
      memcpy(values, ranks, sizeof values);
      __syncthreads();
    }
  };
};

template <cub::RadixRankAlgorithm Algorithm>
bool enter(const char* name) {
  return bench::enter_row<bench::row::radix_rank, cub_rank<Algorithm>::template of>(name);
}

const bool entered = enter<cub::RADIX_RANK_BASIC>("cub_basic") && enter<cub::RADIX_RANK_MEMOIZE>("cub_memoize") &&
                     enter<cub::RADIX_RANK_MATCH>("cub_match") &&
                     enter<cub::RADIX_RANK_MATCH_EARLY_COUNTS_ANY>("cub_early_any") &&
                     enter<cub::RADIX_RANK_MATCH_EARLY_COUNTS_ATOMIC_OR>("cub_early_or");

}  // namespace peers
