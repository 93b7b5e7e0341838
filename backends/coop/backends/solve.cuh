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
  constexpr unsigned teams = Team::block_size / Team::size;
  constexpr unsigned units = Bytes / scratch_alignment;
  const unsigned index = teams == 1 ? 0 : team.thread / Team::size;
  return area + ((units % teams == 0 ? index * (units / teams) : index * units / teams) * scratch_alignment);
}

template <cuda::std::size_t ScratchLimit, architecture Arch, class Problem>
COOP_DEVICE void run_provider(Problem& problem, cuda::std::byte* scratch) {
  using provider = provider_for<Problem, Arch, ScratchLimit>;
  if constexpr (!cuda::std::is_same_v<provider, no_provider>) provider::template run<Arch>(problem, scratch);
}

}  // namespace detail

/// Solves a problem with automatic scratch. Calls on one type of team that need the same size share an area.
template <problem Problem, architecture Arch = hardware::oldest(hardware::this_pass{})>
COOP_DEVICE void solve(Problem& problem) {
  constexpr cuda::std::size_t limit = automatic_scratch_limit<Problem>;
  constexpr cuda::std::size_t bytes = block_scratch_bytes<Problem, limit>;
  cuda::std::byte* scratch = nullptr;
  if constexpr (bytes != 0) {
    scratch = detail::team_part<bytes>(problem.team, hardware::static_shared<typename Problem::team_type, bytes>());
  }
  detail::run_provider<limit, Arch>(problem, scratch);
}

/// Solves a problem in `Bytes` of shared memory that the whole block shares, and that the team may just have used.
template <cuda::std::size_t Bytes, problem Problem, architecture Arch = hardware::oldest(hardware::this_pass{})>
COOP_DEVICE void solve(Problem& problem, cuda::std::byte* area) {
  constexpr cuda::std::size_t limit = detail::team_share<typename Problem::team_type>(Bytes);
  if constexpr (block_scratch_bytes<Problem, limit> != 0) {
    if (!hardware::is_shared(area)) hardware::trap("coop: a temp_storage must be in shared memory");
    problem.team.sync();
  }
  detail::run_provider<limit, Arch>(problem, detail::team_part<Bytes>(problem.team, area));
}

}  // namespace coop
