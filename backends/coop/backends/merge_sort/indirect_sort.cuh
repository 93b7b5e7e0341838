#pragma once

#include <coop/backends/merge_sort/comparison_sort.cuh>

namespace coop::providers {

/// Leaves large keys in shared memory and sorts their positions.
struct indirect_sort {
  using family = merge_sort_family;
  static constexpr team_kind teams = team_kind::lanes | teams_across_warps;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "keys of more than 32 bytes";

  template <class Problem>
  struct position_order {
    using tile = detail::shared_tile<typename Problem::key_type, typename Problem::team_type, Problem::items>;
    using sort_problem = detail::restated<Problem, int, no_value, position_order, sort_traits{}>;

    tile keys;
    typename Problem::order_type order;
    int valid_items;

    /// Asking whether the later item belongs first settles ties by position with a single comparison.
    COOP_DEVICE bool operator()(int left, int right) const {
      const int earlier = detail::min_of(left, right);
      const int later = detail::max_of(left, right);
      const bool inverted = (!Problem::partial || later < valid_items) && order(keys.at(later), keys.at(earlier));
      return inverted != (left < right);
    }
  };

  template <class Problem>
  using sort = detail::comparison_sort<typename position_order<Problem>::sort_problem, detail::lane_memory::none>;

  template <class Problem>
  static constexpr bool serves = sizeof(typename Problem::key_type) > 32;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      position_order<Problem>::tile::bytes() + sort<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    using order = position_order<Problem>;
    const typename order::tile tile{problem.team, scratch};
    tile.write_blocked(problem.keys);
    problem.team.sync();

    typename order::sort_problem positions{problem.team,
                                           detail::blocked_positions<Problem::items>(problem.team),
                                           {},
                                           {tile, problem.order, problem.valid_items},
                                           problem.team.members() * Problem::items};
    sort<Problem>::template run<Arch>(positions, detail::scratch_after(problem.team, scratch, tile.bytes()));

    problem.keys = tile.read(positions.keys);
    problem.team.sync();
    if constexpr (Problem::has_values) {
      problem.values =
          detail::gather<typename Problem::key_type>(problem.team, problem.values, positions.keys, scratch);
    }
  }
};

}  // namespace coop::providers
