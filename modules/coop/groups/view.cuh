// Views of groups.
#pragma once

#include <coop/groups/group_base.cuh>

namespace coop {

/// The same threads and the same synchroniser as a `Group`, counted in `Unit`. It is cheap to copy, owns nothing, and
/// must not outlive a group that owns a barrier.
template <kernel_group Group, unit Unit = Group::counts_in>
class group_view : public detail::group_base<Group::layout, typename Group::team_type, Unit> {
  template <class Other>
  static constexpr bool is_alike =
      cuda::std::is_same_v<detail::group_base<Other::layout, typename Other::team_type, Unit>,
                           typename group_view::group_base>;

 public:
  /// From the group, or from another view of it.
  template <kernel_group Other>
    requires is_alike<Other>
  COOP_DEVICE group_view(const Other& viewed, unit_t<Unit> /*unit*/ = {})
      : group_view::group_base{viewed.own_standing()} {}

  template <kernel_group Other>
    requires(is_alike<Other> && Other::owns_barrier)
  group_view(const Other&& temporary_that_owns_a_barrier, unit_t<Unit> /*unit*/ = {}) = delete;
};

template <kernel_group Group>
group_view(const Group&) -> group_view<Group>;
template <kernel_group Group, unit Unit>
group_view(const Group&, unit_t<Unit>) -> group_view<Group, Unit>;
template <kernel_group Group, unit Old, unit Unit>
group_view(const group_view<Group, Old>&, unit_t<Unit>) -> group_view<Group, Unit>;

}  // namespace coop
