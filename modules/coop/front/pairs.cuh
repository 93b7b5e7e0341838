// The values that go with a group's keys, and the result that holds both.
#pragma once

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/merge_sort.hpp>

namespace coop {

template <class Key, class Value, int Items>
struct sorted_pairs {
  thread_data<Key, Items> keys;
  thread_data<Value, Items> values;
};

namespace detail {

template <class Values>
inline constexpr bool are_indices = cuda::std::is_same_v<item_type<Values>, indices_t>;

template <class Values>
using value_type_of = cuda::std::conditional_t<are_indices<Values>, int, item_type<Values>>;

template <int Items, kernel_team Team, class Values>
COOP_DEVICE auto values_of(const Team& team, const Values& values) {
  if constexpr (are_indices<Values>) {
    return blocked_positions<Items>(team);
  } else if constexpr (cuda::std::is_same_v<Values, no_value>) {
    return thread_data<no_value, Items>{};
  } else {
    static_assert(item_count<Values> == Items, "coop: each thread must hold as many values as keys");
    return to_thread_data(values);
  }
}

/// What every sort, rank and selection asks of its group and its values.
template <class Group, class Values = no_value>
COOP_DEVICE void check_ordering_call() {
  static_assert(Group::team_type::kind != team_kind::grid,
                "coop: blocks of a grid do not sort inside a kernel. Sort on a coop::device, from the host");
  static_assert(!option<Values> && !cuda::std::is_same_v<Values, discard_t>,
                "coop: a call on pairs takes values, or coop::indices, after the keys");
}

}  // namespace detail
}  // namespace coop
