// Whether any of a group's flags is set.
#pragma once

#include <cuda/std/optional>

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/any_of.hpp>
#include <coop/temp_storage.cuh>

namespace coop {

struct broadcasted_t {};
/// As the first argument: every member gets the result.
COOP_CONSTANT broadcasted_t broadcasted{};

namespace detail {

template <bool Broadcast, class Group, class Flags, class... Options>
COOP_DEVICE bool any_flag(const Group& group, const Flags& flags, Options&... options) {
  static_assert(cuda::std::is_same_v<item_type<Flags>, bool>,
                "coop: any_of takes bool items. Write the test out, as in x != 0");
  static_assert(option_set<Options...>::template are_among<option_kind::temp_storage, option_kind::use>(),
                "coop: any_of takes only a temp_storage and use");
  any_of_problem<typename Group::team_type, Broadcast, registry_in<Options...>> problem{group.team(), false};
  COOP_UNROLL
  for (int index = 0; index < item_count<Flags>; ++index) problem.flag |= items_in<Flags>::get(flags, index);
  solve_with(problem, options...);
  return problem.flag;
}

}  // namespace detail

/// The answer, on every member.
template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE bool any_of(broadcasted_t /*tag*/, const Group& group, const Flags& flags,
                                      Options&&... options) {
  return detail::any_flag<true>(group, flags, options...);
}

/// The answer on rank 0, and an empty optional on the others.
template <kernel_group Group, thread_items Flags, class... Options>
[[nodiscard]] COOP_DEVICE cuda::std::optional<bool> any_of(const Group& group, const Flags& flags,
                                                           Options&&... options) {
  const bool any = detail::any_flag<false>(group, flags, options...);
  return group.rank() == 0 ? cuda::std::optional<bool>{any} : cuda::std::nullopt;
}

}  // namespace coop
