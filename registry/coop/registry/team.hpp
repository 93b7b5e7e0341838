// Teams: the few canonical shapes that every user-facing group is lowered to. Providers see nothing else.
#pragma once

#include <cuda/std/concepts>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>

#include <coop/registry/annotations.hpp>

namespace coop {

inline constexpr int warp_size = 32;
inline constexpr int max_block_threads = 1024;

/// Stands for the block size of a group that was made without its block.
inline constexpr int unknown_block_size = 0;

/// Stands for a size that is known only at run time.
inline constexpr int dynamic_size = -1;

/// One kind of team, or several joined with `|`.
enum class team_kind : unsigned {
  thread = 1U << 0U,
  lanes = 1U << 1U,         ///< 2, 4, 8, 16 or 32 neighbouring lanes, aligned to their number.
  masked_lanes = 1U << 2U,  ///< Any other lanes of one warp. They get no scratch.
  warps = 1U << 3U,         ///< A fixed number of whole warps.
  threads = 1U << 4U,       ///< Any other run of a block's threads.
  block = 1U << 5U,
  cluster = 1U << 6U,  ///< Whole blocks of one cluster.
  grid = 1U << 7U,     ///< Whole blocks of the grid. Their scratch is in global memory.
  device = 1U << 8U,   ///< The whole GPU, driven from the host.
};

COOP_HOST_DEVICE constexpr team_kind operator|(team_kind left, team_kind right) {
  return team_kind{static_cast<unsigned>(left) | static_cast<unsigned>(right)};
}

COOP_HOST_DEVICE constexpr bool includes(team_kind kinds, team_kind kind) {
  return (static_cast<unsigned>(kinds) & static_cast<unsigned>(kind)) != 0;
}

inline constexpr team_kind teams_in_warp = team_kind::thread | team_kind::lanes | team_kind::masked_lanes;
inline constexpr team_kind teams_across_warps = team_kind::warps | team_kind::threads | team_kind::block;
inline constexpr team_kind teams_across_blocks = team_kind::cluster | team_kind::grid;

/// Every kind of team that exists inside a kernel.
inline constexpr team_kind kernel_teams = teams_in_warp | teams_across_warps | teams_across_blocks;

template <class Team>
concept any_team = requires { team_kind{Team::kind}; };

/// A team inside a kernel. It has `rank()`, `members()`, `sync()` and `any(flag)`, and these constants:
///
/// - `size`: its threads, or `dynamic_size`.
/// - `grain`: the threads that a provider's `scratch_bytes` is for. A team of several grains gets that many times as
///   much, in each of its blocks if it has several.
/// - `block_size`: the threads of a block, or `unknown_block_size`.
template <class Team>
concept kernel_team = any_team<Team> && includes(kernel_teams, Team::kind) && requires {
  { Team::size } -> cuda::std::convertible_to<int>;
  { Team::grain } -> cuda::std::convertible_to<int>;
  { Team::block_size } -> cuda::std::convertible_to<int>;
};

template <class Team>
concept team_in_warp = kernel_team<Team> && includes(teams_in_warp, Team::kind);
template <class Team>
concept team_across_warps = kernel_team<Team> && includes(teams_across_warps, Team::kind);
template <class Team>
concept team_across_blocks = kernel_team<Team> && includes(teams_across_blocks, Team::kind);

/// Whether a team can be given scratch.
template <kernel_team Team>
inline constexpr bool has_scratch = Team::block_size != unknown_block_size && Team::kind != team_kind::masked_lanes;

/// What counts a team's threads and items. Only a grid can have more than an `int` holds.
template <kernel_team Team>
using position_in = cuda::std::conditional_t<Team::kind == team_kind::grid, cuda::std::int64_t, int>;

}  // namespace coop
