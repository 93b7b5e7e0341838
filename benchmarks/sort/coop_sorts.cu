// coop's entries in the row BENCH_ROW, called as a user would, through the header or the module.
#include <algorithm>

#include "cases.cuh"

#if defined(BENCH_MODULE)
import coop;
#else
#include <coop/merge_sort.cuh>
#endif

namespace {

template <class Case, class... Options>
struct coop_sort {
  using key = typename Case::key;
  using block_type = coop::this_block<Case::block_threads>;
  using values_type = std::conditional_t<Case::pairs, std::uint32_t[Case::items], coop::no_value>;
  using lanes_type = coop::group<block_type, coop::group_by<std::min(Case::group_threads, 32)>>;
  using group_type = std::conditional_t<Case::group_threads <= 32, lanes_type, block_type>;
  using storage =
      coop::temp_storage_for<coop::merge_sort_pairs_problem<group_type, key[Case::items], values_type, Options...>>;

  __device__ static group_type make_group() {
    if constexpr (Case::group_threads <= 32) {
      return {block_type{}, {}};
    } else {
      return {};
    }
  }

  template <class Option>
  __device__ static Option make_option(int valid_items) {
    if constexpr (Option::kind == coop::option_kind::valid_items) {
      return coop::valid_items(valid_items);
    } else {
      return {};
    }
  }

  group_type group = make_group();

  __device__ __forceinline__ void operator()(key (&keys)[Case::items], std::uint32_t (&values)[Case::items],
                                             int valid_items, storage& scratch) const {
    if constexpr (Case::pairs) {
      const auto sorted = coop::merge_sort_pairs(group, keys, values, make_option<Options>(valid_items)..., scratch);
      memcpy(keys, &sorted.keys, sizeof keys);
      memcpy(values, &sorted.values, sizeof values);
    } else {
      const auto sorted = coop::merge_sort_keys(group, keys, make_option<Options>(valid_items)..., scratch);
      memcpy(keys, &sorted, sizeof keys);
    }
  }

  template <bool Wanted, class Option>
  using with = std::conditional_t<Wanted, coop_sort<Case, Options..., Option>, coop_sort>;
};

template <class Case>
using coop_sort_for =
    typename coop_sort<Case>::template with<Case::opaque, coop::by_t<bench::opaque_less>>::template with<
        Case::stable, coop::stable_t>::template with<Case::partial, coop::valid_items_t<>>;

const bool entered = bench::enter_row<bench::row::BENCH_ROW, coop_sort_for>(BENCH_NAME);

}  // namespace
