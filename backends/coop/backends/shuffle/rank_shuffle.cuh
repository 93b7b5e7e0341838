#pragma once

#include <coop/backends/steps/gather.cuh>
#include <coop/registry/families/exchange.hpp>

namespace coop::providers {

/// Shuffle instructions within a warp, and else one cell of scratch for each thread.
struct rank_shuffle {
  using family = shuffle_family;
  static constexpr team_kind teams = kernel_teams;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      detail::from_rank_bytes<typename Problem::team_type, typename Problem::value_type>;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    problem.value = detail::from_rank(problem.team, problem.value, problem.source, scratch);
    if constexpr (!team_in_warp<typename Problem::team_type>) problem.team.sync();
  }
};

}  // namespace coop::providers
