// any_of, all_of and none_of inside a kernel. Each answers on every member if `broadcasted`, and otherwise in an
// optional that is engaged on rank 0.
#pragma once

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/any_of.hpp>
#include <coop/temp_storage.cuh>

namespace coop {
namespace detail {

/// Whether any flag equals `Wanted`.
template <bool Wanted, bool Broadcast, class Group, class Flags, class... Options>
COOP_DEVICE bool any_is(const Group& group, const Flags& flags, Options&... options) {
  using given = option_set<Options...>;
  static_assert(cuda::std::is_same_v<item_type<Flags>, bool>,
                "coop: any_of, all_of and none_of take bool items. Write the test out, as in x != 0");
  static_assert(given::template are_among<option_kind::valid_items, option_kind::temp_storage, option_kind::use>() &&
                    !has_sentinel<Options...>,
                "coop: any_of, all_of and none_of take only valid_items without a sentinel, a temp_storage and use");
  any_of_problem<typename Group::team_type, Broadcast, registry_in<Options...>> problem{group.team(), false};
  const auto own = stretch_of<item_count<Flags>, given::template has<option_kind::valid_items>>(
      problem.team, static_cast<int>(valid_items_in<item_count<Flags>>(problem.team, options...)));
  own.for_each(0, [&](int index) { problem.flag |= items_in<Flags>::get(flags, index) == Wanted; });
  solve_with(problem, options...);
  return problem.flag;
}

}  // namespace detail

template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE bool any_of(broadcasted_t /*tag*/, const Group& group, const Flags& flags,
                                      Options&&... options) {
  return detail::any_is<true, true>(group, flags, options...);
}

template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE cuda::std::optional<bool> any_of(const Group& group, const Flags& flags,
                                                           Options&&... options) {
  return detail::on_rank_0(group.team(), detail::any_is<true, false>(group, flags, options...));
}

template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE bool all_of(broadcasted_t /*tag*/, const Group& group, const Flags& flags,
                                      Options&&... options) {
  return !detail::any_is<false, true>(group, flags, options...);
}

template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE cuda::std::optional<bool> all_of(const Group& group, const Flags& flags,
                                                           Options&&... options) {
  return detail::on_rank_0(group.team(), !detail::any_is<false, false>(group, flags, options...));
}

template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE bool none_of(broadcasted_t /*tag*/, const Group& group, const Flags& flags,
                                       Options&&... options) {
  return !detail::any_is<true, true>(group, flags, options...);
}

template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE cuda::std::optional<bool> none_of(const Group& group, const Flags& flags,
                                                            Options&&... options) {
  return detail::on_rank_0(group.team(), !detail::any_is<true, false>(group, flags, options...));
}

}  // namespace coop
