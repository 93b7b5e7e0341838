// Reading another member's items. Each call gives an empty optional where there is no such member.
#pragma once

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/exchange.hpp>
#include <coop/temp_storage.cuh>

namespace coop {
namespace detail {

/// A scalar stays one, and an array becomes `thread_data`.
template <class Data>
using shuffled = cuda::std::conditional_t<cuda::std::is_same_v<item_type<Data>, cuda::std::remove_cvref_t<Data>>,
                                          item_type<Data>, thread_data<item_type<Data>, item_count<Data>>>;

}  // namespace detail

/// The problem of a shuffle with arguments of these types, for `explain` and `temp_storage_for`.
template <kernel_group Group, thread_items Data, class... Options>
using shuffle_problem_for =
    shuffle_problem<typename Group::team_type, detail::shuffled<Data>, detail::registry_in<Options...>>;

namespace detail {

/// The items of the member at `base + Direction * offset`, where `base` is a rank.
template <int Direction, class Group, class Data, class Offset, class... Options>
COOP_DEVICE cuda::std::optional<shuffled<Data>> shuffle_at(const Group& group, const Data& data, int base,
                                                           Offset offset, Options&... options) {
  static_assert(option_set<Options...>::template are_among<option_kind::temp_storage, option_kind::use>(),
                "coop: a shuffle takes only a temp_storage and use");
  const auto team = group.team();
  const auto narrow = static_cast<int>(offset);
  const bool fits = static_cast<Offset>(narrow) == offset && (cuda::std::is_signed_v<Offset> || narrow >= 0);
  const unsigned source =
      static_cast<unsigned>(base) + (static_cast<unsigned>(Direction) * static_cast<unsigned>(narrow));
  const bool exists = fits && source < static_cast<unsigned>(team.members());
  // Among aligned lanes, wrapping around is free.
  const bool wraps = Group::team_type::kind == team_kind::lanes;
  shuffle_problem_for<Group, Data, Options...> problem{
      team, to_thread_data(data),
      static_cast<int>(wraps    ? source % static_cast<unsigned>(team.members())
                       : exists ? source
                                : 0)};
  solve_with(problem, options...);
  return exists ? cuda::std::optional<shuffled<Data>>{problem.value} : cuda::std::nullopt;
}

}  // namespace detail

/// The items of the thread at rank `source`, which each member chooses for itself.
template <kernel_group Group, thread_items Data, cuda::std::integral Rank, class... Options>
[[nodiscard]] COOP_DEVICE auto shuffle(const Group& group, const Data& data, Rank source, Options&&... options) {
  return detail::shuffle_at<1>(group, data, 0, source, options...);
}

/// The items of the thread `distance` ranks below this one: the items move up.
template <kernel_group Group, thread_items Data, cuda::std::integral Distance, class... Options>
[[nodiscard]] COOP_DEVICE auto shuffle_up(const Group& group, const Data& data, Distance distance,
                                          Options&&... options) {
  return detail::shuffle_at<-1>(group, data, static_cast<int>(group.team().rank()), distance, options...);
}

/// The items of the thread `distance` ranks above this one.
template <kernel_group Group, thread_items Data, cuda::std::integral Distance, class... Options>
[[nodiscard]] COOP_DEVICE auto shuffle_down(const Group& group, const Data& data, Distance distance,
                                            Options&&... options) {
  return detail::shuffle_at<1>(group, data, static_cast<int>(group.team().rank()), distance, options...);
}

}  // namespace coop
