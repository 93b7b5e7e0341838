// Rearranging a group's tile.
#pragma once

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/exchange.hpp>
#include <coop/temp_storage.cuh>

namespace coop {

template <arrangement From, arrangement To>
struct rearrangement_t {
  static constexpr arrangement from = From;
  static constexpr arrangement to = To;
};
COOP_CONSTANT rearrangement_t<arrangement::blocked, arrangement::striped> to_striped{};
COOP_CONSTANT rearrangement_t<arrangement::striped, arrangement::blocked> to_blocked{};

template <int Items>
struct scatter_t : rearrangement_t<arrangement::ranked, arrangement::blocked> {
  thread_data<int, Items> ranks;
};

/// Each item goes to the position that its rank names. Over the whole group, the ranks name each position once.
template <thread_items Ranks>
  requires cuda::std::integral<detail::item_type<Ranks>>
COOP_DEVICE scatter_t<detail::item_count<Ranks>> scatter(const Ranks& ranks) {
  return {{}, detail::make_items<detail::item_count<Ranks>>([&](int index) {
            return detail::narrowed_count<int>(detail::items_in<Ranks>::get(ranks, index));
          })};
}

/// `to_striped`, `to_blocked` or `scatter(ranks)`.
template <class Pattern>
concept exchange_pattern = requires {
  arrangement{Pattern::from};
  arrangement{Pattern::to};
};

/// The problem of `exchange` with arguments of these types, for `explain` and `temp_storage_for`.
template <kernel_group Group, thread_items Data, exchange_pattern Pattern, class... Options>
using exchange_problem_for =
    exchange_problem<typename Group::team_type, detail::item_type<Data>, detail::item_count<Data>, Pattern::from,
                     detail::method_in<Options...> == transfer_method::striped ? arrangement::striped : Pattern::to,
                     detail::registry_in<Options...>>;

/// The group's tile, rearranged. The result of a scatter is blocked, unless `striped` is among the options.
template <kernel_group Group, thread_items Data, exchange_pattern Pattern, class... Options>
[[nodiscard]] COOP_DEVICE auto exchange(const Group& group, const Data& data, const Pattern& pattern,
                                        Options&&... options) {
  constexpr bool scatters = Pattern::from == arrangement::ranked;
  constexpr transfer_method method = detail::method_in<Options...>;
  constexpr int items = detail::item_count<Data>;
  static_assert(detail::option_set<Options...>::template are_among<option_kind::method, option_kind::temp_storage,
                                                                   option_kind::use>() &&
                    (method == transfer_method::any || (scatters && method == transfer_method::striped)),
                "coop: exchange takes only a temp_storage, use and, with scatter, striped");
  exchange_problem_for<Group, Data, Pattern, Options...> problem{group.team(), detail::to_thread_data(data), {}};
  if constexpr (scatters) {
    static_assert(cuda::std::is_same_v<Pattern, scatter_t<items>>,
                  "coop: each thread must hold as many ranks as items");
    unsigned highest = 0;
    COOP_UNROLL
    for (int index = 0; index < items; ++index) {
      problem.ranks[index] = pattern.ranks[index];
      highest = detail::max_of(highest, static_cast<unsigned>(pattern.ranks[index]));
    }
    if (highest >= static_cast<unsigned>(problem.team.members() * items)) {
      hardware::trap("coop: a rank in scatter is negative or lies beyond the group's tile");
    }
  }
  detail::solve_with(problem, options...);
  return problem.data;
}

}  // namespace coop
