// Running a problem inside a kernel: resolve its provider, and hand that the team's scratch.
#pragma once

#include <coop/backends/teams.cuh>
#include <coop/registry/registry.hpp>

namespace coop {
namespace detail {

/// A team's part of an area that its whole block shares. Parts follow the threads, so teams with no thread in common
/// have no byte in common, whatever their sizes and operations.
template <cuda::std::size_t Bytes, kernel_team Team>
COOP_DEVICE cuda::std::byte* team_part(const Team& team, cuda::std::byte* area) {
  constexpr unsigned units = Bytes / scratch_alignment;
  if constexpr (Team::grain == Team::block_size || Team::block_size == unknown_block_size) {
    return area;
  } else if constexpr (team_in_warp<Team> && units * Team::grain % Team::block_size == 0) {
    return area + (team.thread / Team::grain * (units * Team::grain / Team::block_size) * scratch_alignment);
  } else {
    return area + ((team.thread - team.rank()) * units / Team::block_size * scratch_alignment);
  }
}

/// Whether two teams of this type are either the same or have no thread in common.
template <kernel_team Team>
inline constexpr bool never_overlaps =
    !team_across_warps<Team> || (Team::size != dynamic_size && Team::alignment % Team::size == 0);

template <class Provider, class Problem>
struct area_owner {
  using type = typename Problem::team_type;
};
template <class Provider, class Problem>
  requires keeps_scratch<Provider, Problem>
struct area_owner<Provider, Problem> {
  using type = typename Provider::template kept_layout<Problem>;
};

template <class Provider, architecture Arch, class Problem>
COOP_DEVICE void run_provider(Problem& problem, cuda::std::byte* scratch) {
  if constexpr (!cuda::std::is_same_v<Provider, no_provider>) Provider::template run<Arch>(problem, scratch);
}

/// Runs a provider in scratch that other teams and operations use too.
template <class Provider, architecture Arch, class Problem>
COOP_DEVICE void run_between_syncs(Problem& problem, cuda::std::byte* scratch) {
  problem.team.sync();
  run_provider<Provider, Arch>(problem, scratch);
  if constexpr (keeps_scratch<Provider, Problem>) problem.team.sync();
}

}  // namespace detail

/// Solves a problem with automatic scratch. Calls on one type of team that need the same size share an area.
template <problem Problem, architecture Arch = hardware::oldest(hardware::this_pass{})>
COOP_DEVICE void solve(Problem& problem) {
  using team = typename Problem::team_type;
  using provider = provider_for<Problem, Arch>;
  using owner = typename detail::area_owner<provider, Problem>::type;
  constexpr cuda::std::size_t bytes = block_scratch_bytes<Problem, automatic_scratch_limit<Problem>>;
  if constexpr (bytes == 0) {
    detail::run_provider<provider, Arch>(problem, nullptr);
  } else if constexpr (team_across_blocks<team>) {
    const typename team::reach::template area<owner, bytes> area{problem.team.thread};
    problem.team.scratch_bytes = bytes;
    detail::run_provider<provider, Arch>(problem, area.own);
  } else if constexpr (detail::never_overlaps<team>) {
    detail::run_provider<provider, Arch>(
        problem, detail::team_part<bytes>(problem.team, hardware::static_shared<owner, bytes>()));
  } else {
    detail::run_between_syncs<provider, Arch>(
        problem, detail::team_part<bytes>(problem.team, hardware::static_shared<team, bytes>()));
  }
}

/// Solves a problem in `Bytes` of shared memory that the whole block shares, and that the team may just have used.
template <cuda::std::size_t Bytes, problem Problem, architecture Arch = hardware::oldest(hardware::this_pass{})>
COOP_DEVICE void solve(Problem& problem, cuda::std::byte* area) {
  constexpr cuda::std::size_t limit = detail::team_share<typename Problem::team_type>(Bytes);
  using provider = provider_for<Problem, Arch, limit>;
  if constexpr (block_scratch_bytes<Problem, limit> == 0) {
    detail::run_provider<provider, Arch>(problem, nullptr);
  } else {
    if (!hardware::is_shared(area)) hardware::trap("coop: a temp_storage must be in shared memory");
    detail::run_between_syncs<provider, Arch>(problem, detail::team_part<Bytes>(problem.team, area));
  }
}

}  // namespace coop
