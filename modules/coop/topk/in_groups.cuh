// The best k keys of a tile.
#pragma once

#include <coop/front/order_option.hpp>
#include <coop/front/pairs.cuh>
#include <coop/registry/families/topk.hpp>
#include <coop/temp_storage.cuh>

namespace coop {

template <int Most>
struct at_most_t {
  int count;
};

/// A k that is known only at run time, with a bound that is known now. The bound sizes the result and picks the method.
template <int Most, cuda::std::integral Count>
COOP_HOST_DEVICE constexpr at_most_t<Most> at_most(Count count) {
  return {detail::narrowed_count<int>(count)};
}

namespace detail {

inline constexpr int unbounded = INT32_MAX;

template <class Count>
struct k_of {};

template <cuda::std::integral Count>
struct k_of<Count> {
  static constexpr int most = unbounded;
  COOP_DEVICE static int value(Count count) { return narrowed_count<int>(count); }
};

template <int Most>
struct k_of<at_most_t<Most>> {
  static constexpr int most = Most;
  COOP_DEVICE static int value(at_most_t<Most> bounded) { return bounded.count; }
};

template <int Number>
struct k_of<fixed_t<Number>> {
  static constexpr int most = Number;
  COOP_DEVICE static int value(fixed_t<Number> /*count*/) { return Number; }
};

template <kernel_team Team, int Items, class Values, class... Options>
COOP_HOST_DEVICE constexpr topk_traits topk_traits_for(int most_k) {
  most_k = max_of(Team::size == dynamic_size ? most_k : min_of(most_k, Team::size * Items), 1);
  constexpr int least_size = Team::size == dynamic_size ? Team::grain : Team::size;
  return {.most_k = most_k,
          .result_items = min_of(((most_k - 1) / least_size) + 1, Items),
          .sorted = !option_set<Options...>::template has<option_kind::unordered>,
          .partial = option_set<Options...>::template has<option_kind::valid_items>,
          .values_are_positions = are_indices<Values>};
}

/// The order in which the best key comes first.
template <class Key, class... Options>
COOP_HOST_DEVICE constexpr auto best_first(const Options&... options) {
  return directed_order_in<Key, !option_set<Options...>::template has<option_kind::smallest>>(options...);
}

template <class Key, class... Options>
using best_first_type = decltype(best_first<Key>(cuda::std::declval<const Options&>()...));

/// Solves a problem whose `k` may exceed its valid items, or be 0, and pads the result behind the items that it has.
template <bool AreIndices, class Problem, class... Options>
COOP_DEVICE auto select_and_pad(Problem& problem, Options&... options) {
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;
  constexpr int results = Problem::traits.result_items;
  if (Problem::traits.partial) problem.k = min_of(problem.k, problem.valid_items);
  if (problem.k > 0) solve_with(problem, options...);

  key worst = sentinel_in<key>(options...);
  if constexpr (!has_sentinel<Options...> && requires { problem.order.last_number(); })
    worst = problem.order.last_number();
  COOP_UNROLL
  for (int index = 0; index < results; ++index) {
    if ((problem.team.rank() * results) + index < problem.k) continue;
    problem.best_keys[index] = worst;
    if constexpr (AreIndices) {
      problem.best_values[index] = -1;
    } else {
      problem.best_values[index] = zeroed<value>();
    }
  }
  return sorted_pairs<key, value, results>{problem.best_keys, problem.best_values};
}

}  // namespace detail

/// An integer, `fixed<k>` or `at_most<bound>(k)`.
template <class Count>
concept topk_count = requires { detail::k_of<Count>::most; };

/// The problem of `topk_pairs` with arguments of these types, for `explain` and `temp_storage_for`.
template <kernel_group Group, thread_items Keys, thread_items Values, topk_count Count, class... Options>
using topk_pairs_problem =
    topk_problem<typename Group::team_type, detail::item_type<Keys>, detail::value_type_of<Values>,
                 detail::item_count<Keys>, detail::best_first_type<detail::item_type<Keys>, Options...>,
                 detail::topk_traits_for<typename Group::team_type, detail::item_count<Keys>, Values, Options...>(
                     detail::k_of<Count>::most),
                 detail::registry_in<Options...>>;

/// The same for `topk_keys`.
template <kernel_group Group, thread_items Keys, topk_count Count, class... Options>
using topk_keys_problem = topk_pairs_problem<Group, Keys, no_value, Count, Options...>;

/// The `k` greatest keys with their values, best first. Among equal keys the earlier is better. The result is a blocked
/// tile, no larger than a `fixed` or bounded `k` needs.
template <kernel_group Group, thread_items Keys, thread_items Values, topk_count Count, class... Options>
[[nodiscard]] COOP_DEVICE auto topk_pairs(const Group& group, const Keys& keys, const Values& values, Count k,
                                          Options&&... options) {
  constexpr int items = detail::item_count<Keys>;
  constexpr int most_k = detail::k_of<Count>::most;
  detail::check_ordering_call<Group, Values>();
  static_assert(detail::option_set<Options...>::template are_among<option_kind::smallest, option_kind::unordered,
                                                                   option_kind::by, option_kind::valid_items,
                                                                   option_kind::temp_storage, option_kind::use>(),
                "coop: top-k in a group takes only smallest, unordered, by, valid_items, a temp_storage and use");
  static_assert(
      most_k == detail::unbounded || (most_k >= 0 && most_k <= cuda::std::int64_t{Group::layout.most} * items),
      "coop: k is negative or exceeds the group's tile");

  const auto team = group.team();
  topk_pairs_problem<Group, Keys, Values, Count, cuda::std::remove_cvref_t<Options>...> problem{
      team,
      detail::to_thread_data(keys),
      detail::values_of<items>(team, values),
      detail::best_first<detail::item_type<Keys>>(options...),
      static_cast<int>(detail::valid_items_in<items>(team, options...)),
      detail::k_of<Count>::value(k)};
  if (problem.k < 0 || problem.k > detail::min_of(team.members() * items, +most_k)) {
    hardware::trap("coop: k is negative, or exceeds the group's tile or the bound in at_most");
  }
  return detail::select_and_pad<detail::are_indices<Values>>(problem, options...);
}

/// The `k` greatest keys, best first.
template <kernel_group Group, thread_items Keys, topk_count Count, class... Options>
[[nodiscard]] COOP_DEVICE auto topk_keys(const Group& group, const Keys& keys, Count k, Options&&... options) {
  return topk_pairs(group, keys, no_value{}, k, options...).keys;
}

}  // namespace coop
