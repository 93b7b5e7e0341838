// Teams: the few canonical shapes that every user-facing group is lowered to. Providers see nothing else.
#pragma once

#include <cuda/std/concepts>

#include <coop/registry/annotations.hpp>

namespace coop {

inline constexpr int warp_size = 32;
inline constexpr int max_block_threads = 1024;

/// Stands for the block size of a group that was made without its block.
inline constexpr int unknown_block_size = 0;

/// One kind of team, or several joined with `|`.
enum class team_kind : unsigned {
  thread = 1U << 0U,
  lanes = 1U << 1U,  ///< Two or more lanes of one warp.
  block = 1U << 2U,
  device = 1U << 3U,  ///< The whole GPU, driven from the host.
};

COOP_HOST_DEVICE constexpr team_kind operator|(team_kind left, team_kind right) {
  return team_kind{static_cast<unsigned>(left) | static_cast<unsigned>(right)};
}

COOP_HOST_DEVICE constexpr bool includes(team_kind kinds, team_kind kind) {
  return (static_cast<unsigned>(kinds) & static_cast<unsigned>(kind)) != 0;
}

/// Every kind of team that exists inside a kernel.
inline constexpr team_kind kernel_teams = team_kind::thread | team_kind::lanes | team_kind::block;

template <class Team>
concept any_team = requires { team_kind{Team::kind}; };

/// A team inside a kernel. Besides these constants it has `rank()` and `sync()`.
template <class Team>
concept kernel_team = any_team<Team> && includes(kernel_teams, Team::kind) && requires {
  { Team::size } -> cuda::std::convertible_to<int>;
  { Team::block_size } -> cuda::std::convertible_to<int>;
};

}  // namespace coop
