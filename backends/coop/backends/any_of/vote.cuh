#pragma once

#include <coop/backends/teams.cuh>
#include <coop/registry/families/any_of.hpp>

namespace coop::providers {

/// One vote instruction for lanes, one reducing barrier for warps or a block, and two syncs for several blocks.
struct vote {
  using family = any_of_family;
  static constexpr team_kind teams = kernel_teams;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = 0;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* /*scratch*/) {
    problem.flag = problem.team.any(problem.flag);
  }
};

}  // namespace coop::providers
