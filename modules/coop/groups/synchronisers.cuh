// The ways in which a group can sync, and the team that a layout lowers to under each.
#pragma once

#include <cuda/std/bit>

#include <coop/backends/teams/barriers.cuh>
#include <coop/groups/group_base.cuh>

namespace coop {
namespace detail {
struct synchroniser_base {};
}  // namespace detail

template <class Sync>
concept group_synchroniser = cuda::std::is_base_of_v<detail::synchroniser_base, Sync>;

/// The first of the following that suits the group.
struct cheapest_sync : detail::synchroniser_base {};

/// The hardware's own, for a group that is a whole warp, block, cluster or grid.
struct level_sync : detail::synchroniser_base {};

/// For lanes of one warp.
struct lane_mask_sync : detail::synchroniser_base {};

/// For whole warps of one block: the named barrier `First`, and the next for each further sibling.
template <int First>
struct named_barrier_sync : detail::synchroniser_base {
  static_assert(First > 0 && First < detail::barrier_names, "coop: named barriers run from 1 to 15");
};

/// For any run of a block's threads: a barrier in shared memory, like `cuda::barrier`, which the group owns. For some
/// of the blocks of a cluster or a grid: one word in each.
struct barrier_sync : detail::synchroniser_base {};

namespace detail {

/// Aligned powers of two of warps form a tree, and are named by their places in it as in a binary heap. No two of them
/// that differ share a name, however they were made. It is 0 where the names do not suffice.
COOP_HOST_DEVICE constexpr int first_name_by_size(const layout& of) {
  if (of.size < 2 * warp_size || !cuda::std::has_single_bit(static_cast<unsigned>(of.size)) ||
      of.alignment % of.size != 0) {
    return 0;
  }
  const int first = static_cast<int>(cuda::std::bit_ceil(static_cast<unsigned>(of.block_size))) / of.size;
  return first + (of.block_size / of.size) <= barrier_names ? first : 0;
}

template <class Sync>
inline constexpr int first_name_in = 0;
template <int First>
inline constexpr int first_name_in<named_barrier_sync<First>> = First;

template <layout Layout, class Barrier>
using run_team_for = run_team<Layout.size, Layout.grain, Layout.alignment, Layout.block_size, Barrier>;

template <layout Layout, class Sync, class ParentTeam>
COOP_HOST_DEVICE constexpr auto choose_team() {
  using cuda::std::type_identity;
  constexpr bool is_cheapest = cuda::std::is_same_v<Sync, cheapest_sync>;
  constexpr bool is_barrier = cuda::std::is_same_v<Sync, barrier_sync>;
  constexpr int first_name = is_cheapest ? first_name_by_size(Layout) : first_name_in<Sync>;
  constexpr bool is_run_in_block =
      Layout.within <= level::block && Layout.contiguous && Layout.block_size != unknown_block_size;
  static_assert(!cuda::std::is_same_v<Sync, level_sync> || Layout.is_level,
                "coop: level_sync needs a group that is a whole warp, block, cluster or grid");
  static_assert(!cuda::std::is_same_v<Sync, lane_mask_sync> || Layout.in_one_warp(),
                "coop: lane_mask_sync needs a group that is known to lie within one warp");
  static_assert(first_name_in<Sync> == 0 || (is_run_in_block && Layout.is_made_of(unit::warp)),
                "coop: named_barrier_sync needs whole warps of a this_block");
  static_assert(!is_barrier || is_run_in_block || Layout.within > level::block,
                "coop: barrier_sync needs neighbouring threads of a this_block, or whole blocks");

  if constexpr (Layout.within > level::block) {
    static_assert(
        Layout.is_made_of(unit::block),
        "coop: a group from a cluster or a grid must be whole blocks, or be known to lie within one. Split it "
        "coop::in_blocks, or by a constant that divides the block's size");
    return type_identity<blocks_team<typename ParentTeam::reach, Layout.size, Layout.is_level && !is_barrier>>{};
  } else if constexpr (Layout.within == level::warp && !is_barrier && first_name_in<Sync> == 0) {
    if constexpr (Layout.contiguous && Layout.size > 0 && warp_size % Layout.size == 0 &&
                  Layout.alignment % Layout.size == 0) {
      return type_identity<lanes_team<Layout.size, Layout.block_size>>{};
    } else {
      return type_identity<masked_team<Layout.size, Layout.contiguous, Layout.block_size>>{};
    }
  } else if constexpr (Layout.is_level && !is_barrier && first_name_in<Sync> == 0) {
    return type_identity<block_team<Layout.size>>{};
  } else if constexpr (first_name != 0) {
    constexpr int names = min_of(max_of(Layout.block_size / Layout.grain, 1), barrier_names - first_name);
    return type_identity<run_team_for<Layout, named_barrier<first_name, names>>>{};
  } else {
    return type_identity<run_team_for<Layout, claimed_barrier<Layout.block_size>>>{};
  }
}

template <layout Layout, class Sync, class ParentTeam>
using team_for = typename decltype(choose_team<Layout, Sync, ParentTeam>())::type;

template <class Team>
concept claims_barrier = cuda::std::is_same_v<decltype(Team::barrier), claimed_barrier<Team::block_size>>;

}  // namespace detail
}  // namespace coop
