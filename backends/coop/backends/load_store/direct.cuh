#pragma once

#include <coop/backends/teams.cuh>
#include <coop/registry/families/load_store.hpp>

namespace coop::providers {

/// Each thread accesses its own items one by one.
template <class Family>
struct direct_transfer {
  using family = Family;
  static constexpr team_kind teams = kernel_teams;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = 0;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* /*scratch*/) {
    const int first = problem.team.rank() * Problem::items;
    COOP_UNROLL
    for (int index = 0; index < Problem::items; ++index) {
      if (Problem::partial && first + index >= problem.valid_items) continue;
      if constexpr (cuda::std::is_same_v<Family, load_family>) {
        problem.data[index] = problem.memory[first + index];
      } else {
        problem.memory[first + index] = problem.data[index];
      }
    }
  }
};

using direct_load = direct_transfer<load_family>;
using direct_store = direct_transfer<store_family>;

}  // namespace coop::providers
