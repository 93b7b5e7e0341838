// Merge sort inside a kernel.
#pragma once

#include <coop/front/order_option.hpp>
#include <coop/front/pairs.cuh>
#include <coop/temp_storage.cuh>

namespace coop {

/// The problem of `merge_sort_pairs` with arguments of these types, for `explain` and `temp_storage_for`.
template <kernel_group Group, thread_items Keys, thread_items Values, class... Options>
using merge_sort_pairs_problem =
    merge_sort_problem<typename Group::team_type, detail::item_type<Keys>, detail::value_type_of<Values>,
                       detail::item_count<Keys>, detail::order_type_in<detail::item_type<Keys>, Options...>,
                       sort_traits{.stable = detail::option_set<Options...>::template has<option_kind::stable>,
                                   .partial = detail::option_set<Options...>::template has<option_kind::valid_items>,
                                   .values_are_positions = detail::are_indices<Values>},
                       detail::registry_in<Options...>>;

/// The same for `merge_sort_keys`.
template <kernel_group Group, thread_items Keys, class... Options>
using merge_sort_keys_problem = merge_sort_pairs_problem<Group, Keys, no_value, Options...>;

/// Sorts the group's keys, and moves each value with its key. The inputs are left as they are.
template <kernel_group Group, thread_items Keys, thread_items Values, class... Options>
[[nodiscard]] COOP_DEVICE auto merge_sort_pairs(const Group& group, const Keys& keys, const Values& values,
                                                Options&&... options) {
  detail::check_ordering_call<Group, Values>();
  static_assert(detail::option_set<Options...>::template are_among<option_kind::descending, option_kind::stable,
                                                                   option_kind::by, option_kind::valid_items,
                                                                   option_kind::temp_storage, option_kind::use>(),
                "coop: merge sort in a group takes only descending, stable, by, valid_items, a temp_storage and use");
  using problem_type = merge_sort_pairs_problem<Group, Keys, Values, cuda::std::remove_cvref_t<Options>...>;
  using key = typename problem_type::key_type;

  problem_type problem{group.team(), detail::to_thread_data(keys),
                       detail::values_of<problem_type::items>(group.team(), values), detail::order_in<key>(options...),
                       static_cast<int>(detail::valid_items_in<problem_type::items>(group.team(), options...))};
  detail::solve_with(problem, options...);
  detail::fill_tail(problem.team, problem.keys, options...);
  return sorted_pairs<key, typename problem_type::value_type, problem_type::items>{problem.keys, problem.values};
}

/// Sorts the group's keys. The input is left as it is.
template <kernel_group Group, thread_items Keys, class... Options>
[[nodiscard]] COOP_DEVICE auto merge_sort_keys(const Group& group, const Keys& keys, Options&&... options) {
  return merge_sort_pairs(group, keys, no_value{}, options...).keys;
}

}  // namespace coop
