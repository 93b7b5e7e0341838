// Radix sort inside a kernel. It is always stable.
#pragma once

#include <coop/front/bit_ranges.hpp>
#include <coop/front/pairs.cuh>
#include <coop/temp_storage.cuh>

namespace coop {

/// The problem of `radix_sort_pairs` with arguments of these types, for `explain` and `temp_storage_for`.
template <kernel_group Group, thread_items Keys, thread_items Values, class... Options>
using radix_sort_pairs_problem = radix_sort_problem<
    typename Group::team_type, detail::item_type<Keys>, detail::value_type_of<Values>, detail::item_count<Keys>,
    decltype(detail::range_in<detail::item_type<Keys>>(cuda::std::declval<const Options&>()...)),
    radix_sort_traits{.descending = detail::option_set<Options...>::template has<option_kind::descending>,
                      .partial = detail::option_set<Options...>::template has<option_kind::valid_items>,
                      .striped = detail::method_in<Options...> == transfer_method::striped,
                      .values_are_positions = detail::are_indices<Values>},
    detail::registry_in<Options...>>;

/// The same for `radix_sort_keys`.
template <kernel_group Group, thread_items Keys, class... Options>
using radix_sort_keys_problem = radix_sort_pairs_problem<Group, Keys, no_value, Options...>;

/// Sorts the group's keys, and moves each value with its key. The inputs are left as they are.
template <kernel_group Group, thread_items Keys, thread_items Values, class... Options>
[[nodiscard]] COOP_DEVICE auto radix_sort_pairs(const Group& group, const Keys& keys, const Values& values,
                                                Options&&... options) {
  detail::check_ordering_call<Group, Values>();
  constexpr transfer_method method = detail::method_in<Options...>;
  static_assert(
      detail::option_set<Options...>::template are_among<
          option_kind::descending, option_kind::stable, option_kind::bits, option_kind::method,
          option_kind::valid_items, option_kind::temp_storage, option_kind::use>() &&
          (method == transfer_method::any || method == transfer_method::striped),
      "coop: radix sort in a group takes only descending, stable, bits, striped, valid_items, a temp_storage and use");
  using problem_type = radix_sort_pairs_problem<Group, Keys, Values, cuda::std::remove_cvref_t<Options>...>;
  using key = typename problem_type::key_type;
  constexpr int items = problem_type::items;

  const auto team = group.team();
  problem_type problem{team, detail::to_thread_data(keys), detail::values_of<items>(team, values),
                       detail::range_in<key>(options...),
                       static_cast<int>(detail::valid_items_in<items>(team, options...))};
  if (!detail::check_range<key>(problem.range)) {
    hardware::trap("coop: the range of bits must lie within the key, and not end before it begins");
  }
  detail::solve_with(problem, options...);
  detail::fill_tail<problem_type::traits.striped ? arrangement::striped : arrangement::blocked>(team, problem.keys,
                                                                                                options...);
  return sorted_pairs<key, typename problem_type::value_type, items>{problem.keys, problem.values};
}

/// Sorts the group's keys. The input is left as it is.
template <kernel_group Group, thread_items Keys, class... Options>
[[nodiscard]] COOP_DEVICE auto radix_sort_keys(const Group& group, const Keys& keys, Options&&... options) {
  return radix_sort_pairs(group, keys, no_value{}, options...).keys;
}

}  // namespace coop
