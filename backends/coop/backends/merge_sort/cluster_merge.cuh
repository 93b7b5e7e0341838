#pragma once

#include <coop/backends/merge_sort/merge_path.cuh>
#include <coop/backends/steps/delegate.cuh>
#include <coop/registry/families/merge_sort.hpp>

namespace coop::providers {

/// Sorts each block with the registry's block sort, then merges the blocks through distributed shared memory.
struct cluster_merge {
  using family = merge_sort_family;
  static constexpr team_kind teams = team_kind::cluster;
  static constexpr architecture_range architectures{};

  template <class Problem>
  using block_problem = merge_sort_problem<block_team<Problem::team_type::block_size>, typename Problem::key_type,
                                           typename Problem::value_type, Problem::items, typename Problem::order_type,
                                           sort_traits{Problem::stable, Problem::partial}, typename Problem::registry>;

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::max_of(
      detail::step_bytes<block_problem<Problem>>, detail::merge_runs_bytes<Problem::team_type::block_size, Problem>);

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    constexpr int block_items = block_problem<Problem>::tile_items;
    const int remaining = problem.item_count() - (problem.team.own_block * block_items);
    block_problem<Problem> own{part_of(problem.team), problem.keys, problem.values, problem.order,
                               detail::min_of(detail::max_of(remaining, 0), block_items)};
    detail::delegate<Arch>(own, scratch);
    problem.keys = own.keys;
    problem.values = own.values;
    detail::merge_runs<Problem::team_type::block_size, Arch>(problem, scratch);
  }
};

}  // namespace coop::providers
