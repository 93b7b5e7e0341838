// The providers of the exchange family.
#pragma once

#include <coop/backends/steps/rearrange.cuh>

namespace coop::providers {

/// Writes the tile to scratch and reads it again, in vectors on its blocked side.
struct tiled_exchange {
  using family = exchange_family;
  static constexpr team_kind teams = kernel_teams;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      detail::rearranging_tile<Problem::from, typename Problem::value_type, typename Problem::team_type,
                               Problem::items>::bytes();

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::rearrange_in_scratch<Problem::from, Problem::to>(problem.team, problem.data, problem.ranks, scratch);
  }
};

/// For lanes that have no scratch.
struct shuffled_exchange {
  using family = exchange_family;
  static constexpr team_kind teams = teams_in_warp;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = 0;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* /*scratch*/) {
    detail::rearrange_by_shuffle<Problem::from, Problem::to>(problem.team, problem.data, problem.ranks);
  }
};

}  // namespace coop::providers
