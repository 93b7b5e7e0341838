// coop's entries in the row BENCH_ROW, called as a user would, through the header or the module.
#include "cases.cuh"

#if defined(BENCH_MODULE)
import coop;
#else
#include <coop/coop.cuh>
#endif

namespace {

using bench::row;
constexpr row own_row = row::BENCH_ROW;

template <class Option>
__device__ Option make_option(bench::controls given) {
  if constexpr (Option::kind == coop::option_kind::valid_items) {
    return coop::valid_items(given.valid_items);
  } else if constexpr (Option::kind == coop::option_kind::bits) {
    return coop::bits(given.begin_bit, given.end_bit);
  } else {
    return {};
  }
}

template <class Case, class... Options>
struct coop_sort : bench::contender_base<Case> {
  using key = typename Case::key;
  using keys_type = key[Case::items];
  using values_type = std::conditional_t<Case::pairs, std::uint32_t[Case::items], coop::no_value>;
  using block_type = coop::this_block<Case::block_threads>;
  using lanes_type = coop::group<block_type, coop::group_by<std::min(Case::group_threads, 32)>>;
  using group_type = std::conditional_t<Case::group_threads <= 32, lanes_type, block_type>;
  static constexpr int result_items = own_row == row::topk ? ((Case::k - 1) / Case::group_threads) + 1 : Case::items;

  static constexpr auto problem() {
    if constexpr (own_row == row::radix_rank) {
      return std::type_identity<coop::radix_rank_problem_for<Case::bits, group_type, keys_type, Options...>>{};
    } else if constexpr (own_row == row::radix_sort) {
      return std::type_identity<coop::radix_sort_pairs_problem<group_type, keys_type, values_type, Options...>>{};
    } else if constexpr (own_row == row::topk) {
      return std::type_identity<
          coop::topk_pairs_problem<group_type, keys_type, values_type, coop::fixed_t<Case::k>, Options...>>{};
    } else {
      return std::type_identity<coop::merge_sort_pairs_problem<group_type, keys_type, values_type, Options...>>{};
    }
  }
  using storage = coop::temp_storage_for<typename decltype(problem())::type>;

  __device__ static group_type make_group() {
    if constexpr (Case::group_threads <= 32) {
      return {block_type{}, {}};
    } else {
      return {};
    }
  }

  group_type group = make_group();

  template <class Values, class... Given>
  __device__ __forceinline__ auto call(const keys_type& keys, const Values& values, Given&&... options) const {
    if constexpr (own_row == row::radix_sort) {
      return coop::radix_sort_pairs(group, keys, values, options...);
    } else if constexpr (own_row == row::topk) {
      return coop::topk_pairs(group, keys, values, coop::fixed_t<Case::k>{}, options...);
    } else {
      return coop::merge_sort_pairs(group, keys, values, options...);
    }
  }

  __device__ __forceinline__ void operator()(keys_type& keys, std::uint32_t (&values)[Case::items],
                                             bench::controls given, storage& scratch) const {
    if constexpr (own_row == row::radix_rank) {
      const auto ranks = coop::radix_rank<Case::bits>(group, keys, given.begin_bit, Options{}..., scratch);
      memcpy(values, &ranks, sizeof values);
    } else if constexpr (Case::pairs) {
      const auto sorted = call(keys, values, make_option<Options>(given)..., scratch);
      memcpy(keys, &sorted.keys, sizeof sorted.keys);
      memcpy(values, &sorted.values, sizeof sorted.values);
    } else {
      const auto sorted = call(keys, coop::no_value{}, make_option<Options>(given)..., scratch);
      memcpy(keys, &sorted.keys, sizeof keys);
    }
  }
};

/// `Sort` with one more option, if it is `Wanted`.
template <class Sort, bool Wanted, class Option>
struct with {
  using type = Sort;
};
template <class Case, class... Options, class Option>
struct with<coop_sort<Case, Options...>, true, Option> {
  using type = coop_sort<Case, Options..., Option>;
};

template <class Case>
struct options_of {
  using compared = typename with<coop_sort<Case>, Case::opaque, coop::by_t<bench::opaque_less>>::type;
  using stable = typename with<compared, Case::stable && own_row == row::general, coop::stable_t>::type;
  using partial = typename with<stable, Case::partial, coop::valid_items_t<>>::type;
  using ranged = typename with<partial, Case::bits != 0 && own_row == row::radix_sort, coop::bits_t<>>::type;
  using all = typename with<ranged, Case::unordered, coop::unordered_t>::type;
};

template <class Case>
using coop_sort_for = typename options_of<Case>::all;

const bool entered = bench::enter_row<own_row, coop_sort_for>(BENCH_NAME);

}  // namespace
