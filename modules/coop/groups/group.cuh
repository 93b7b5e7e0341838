// Groups made by splitting another.
#pragma once

#include <coop/groups/splitting.cuh>

namespace coop {
namespace detail {

template <class Parent, class Mapping, unit Unit>
COOP_HOST_DEVICE constexpr layout layout_of_split() {
  static_assert(
      Parent::layout.is_made_of(Unit),
      "coop: this group is not known to be whole warps or whole blocks, so it cannot be counted or split in those");
  layout part = Mapping::template narrowed<Parent::layout, max_of(Parent::layout.threads_in(Unit), 1)>();
  part.siblings_in_grid = Parent::layout.within == level::grid;
  return part;
}

/// Releases a claimed barrier at the end of its group's life, and so forbids copies.
template <class Base>
class barrier_owner : public Base {
 public:
  static constexpr bool owns_barrier = true;

  barrier_owner(const barrier_owner&) = delete;
  barrier_owner& operator=(const barrier_owner&) = delete;
  COOP_DEVICE ~barrier_owner() { this->own_standing().team.barrier.release(); }

 protected:
  COOP_DEVICE explicit barrier_owner(const standing<typename Base::team_type>& own) : Base{own} {}
};

/// A class, since the GCC 12 that an older nvcc may call crashes on this as an alias.
template <class Parent, class Mapping, unit Unit, class Sync>
struct split_base {
  static constexpr layout part = layout_of_split<Parent, Mapping, Unit>();
  using team = team_for<part, Sync, typename Parent::team_type>;
  using plain = group_base<part, team, Unit>;
  using type = cuda::std::conditional_t<claims_barrier<team>, barrier_owner<plain>, plain>;
};

}  // namespace detail

/// The part of `Parent` that `Mapping` puts the calling thread in. All of the parent's members make it together, with
/// the same sizes. Siblings are independent from then on, and may diverge.
template <kernel_group Parent, group_mapping Mapping, unit Unit = Parent::counts_in,
          group_synchroniser Sync = cheapest_sync>
class group : public detail::split_base<Parent, Mapping, Unit, Sync>::type {
  using base = typename detail::split_base<Parent, Mapping, Unit, Sync>::type;

 public:
  COOP_DEVICE group(const Parent& parent, const Mapping& mapping, unit_t<Unit> /*unit*/ = {}, Sync /*sync*/ = {})
      : base{detail::split<base::layout, typename base::team_type, Sync, base::layout.threads_in(Unit)>(parent,
                                                                                                        mapping)} {}

  COOP_DEVICE group(const Parent& parent, const Mapping& mapping, Sync /*sync*/, unit_t<Unit> /*unit*/ = {})
      : group{parent, mapping} {}
};

}  // namespace coop
