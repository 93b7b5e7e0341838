// What every group inside a kernel answers.
#pragma once

#include <coop/backends/teams.cuh>
#include <coop/groups/layout.hpp>

namespace coop {

/// A group that operations accept inside a kernel: it lowers to a team.
template <class Group>
concept kernel_group = kernel_team<typename Group::team_type> && requires(const Group& group) {
  detail::layout{Group::layout};
  { group.team() } -> cuda::std::same_as<typename Group::team_type>;
};

namespace detail {

/// Where a thread stands, whatever its group is counted in. A non-member's team is meaningless.
template <kernel_team Team>
struct standing {
  Team team;
  bool is_member;
  cuda::std::int64_t sibling_rank;
  cuda::std::int64_t sibling_count;
};

template <layout Layout, kernel_team Team, unit Unit>
class group_base {
  using position = position_in<Team>;
  using sibling_index = count_type<Layout.siblings_in_grid>;

  template <unit In>
  COOP_HOST_DEVICE static constexpr int threads_in() {
    static_assert(
        Layout.is_made_of(In),
        "coop: this group is not known to be whole warps or whole blocks, so it cannot be counted or split in those");
    return Layout.is_made_of(In) ? Layout.threads_in(In) : 1;
  }

 public:
  using team_type = Team;
  static constexpr detail::layout layout = Layout;
  static constexpr unit counts_in = Unit;
  static constexpr bool owns_barrier = false;
  static_assert(threads_in<Unit>() > 0);

  /// The rank of this thread, or of its warp or block. It is -1 for a non-member.
  template <unit In = Unit>
  [[nodiscard]] COOP_DEVICE position rank(unit_t<In> /*unit*/ = {}) const {
    using unsigned_position = cuda::std::make_unsigned_t<position>;
    return is_member() ? static_cast<position>(static_cast<unsigned_position>(own_.team.rank()) / threads_in<In>())
                       : -1;
  }

  template <unit In = Unit>
    requires(Layout.size != dynamic_size)
  [[nodiscard]] COOP_HOST_DEVICE static constexpr int size(unit_t<In> /*unit*/ = {}) {
    return Layout.size / threads_in<In>();
  }

  /// A size that is known only at run time is 0 for a non-member.
  template <unit In = Unit>
    requires(Layout.size == dynamic_size)
  [[nodiscard]] COOP_DEVICE position size(unit_t<In> /*unit*/ = {}) const {
    return is_member() ? own_.team.members() / threads_in<In>() : 0;
  }

  [[nodiscard]] COOP_HOST_DEVICE static constexpr bool is_member()
    requires(Layout.takes_all)
  {
    return true;
  }

  [[nodiscard]] COOP_DEVICE bool is_member() const
    requires(!Layout.takes_all)
  {
    return own_.is_member;
  }

  /// Siblings are the groups made from one parent, ranked by their first threads. It is -1 for a non-member.
  [[nodiscard]] COOP_DEVICE sibling_index sibling_rank() const {
    return is_member() ? static_cast<sibling_index>(own_.sibling_rank) : -1;
  }
  [[nodiscard]] COOP_DEVICE sibling_index sibling_count() const {
    return static_cast<sibling_index>(own_.sibling_count);
  }

  /// Waits for all members, and orders their accesses to memory. For a non-member it does nothing.
  COOP_DEVICE void sync() const {
    if (is_member()) own_.team.sync_unaligned();
  }

  /// The same, and faster, where the members of each warp all call it from one place in the code.
  COOP_DEVICE void sync_aligned() const {
    if (is_member()) own_.team.sync();
  }

  [[nodiscard]] COOP_DEVICE Team team() const {
    if (!is_member()) hardware::trap("coop: a thread that is not a member called an operation. Test is_member() first");
    return own_.team;
  }

  /// For views and children, which non-members make too.
  [[nodiscard]] COOP_DEVICE const standing<Team>& own_standing() const { return own_; }

 protected:
  COOP_DEVICE explicit group_base(const standing<Team>& own) : own_{own} {}

 private:
  standing<Team> own_;
};

}  // namespace detail
}  // namespace coop
