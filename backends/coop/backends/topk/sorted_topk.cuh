#pragma once

#include <coop/backends/steps/delegate.cuh>
#include <coop/backends/topk/fetch.cuh>

namespace coop::providers {

/// Sorts the whole tile with the registry's merge sort, and so serves any order.
struct sorted_topk {
  using family = topk_family;
  static constexpr team_kind teams = teams_in_warp | teams_across_warps | team_kind::cluster;
  static constexpr architecture_range architectures{};

  template <class Problem>
  using sort_problem =
      detail::restated<Problem, typename Problem::key_type, typename Problem::value_type, typename Problem::order_type,
                       sort_traits{true, Problem::traits.partial, Problem::traits.values_are_positions}>;

  template <class Problem>
  static constexpr bool narrows = Problem::traits.result_items != Problem::items;

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      detail::max_of(detail::step_bytes<sort_problem<Problem>>, narrows<Problem> ? detail::fetch_bytes<Problem> : 0);

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    using key = typename Problem::key_type;
    sort_problem<Problem> sorted{problem.team, problem.keys, problem.values, problem.order, problem.valid_items};
    detail::delegate<Arch>(sorted, scratch);
    if constexpr (narrows<Problem>) {
      const auto positions = detail::blocked_positions<Problem::traits.result_items>(problem.team);
      problem.best_keys = detail::gather<key>(problem.team, sorted.keys, positions, scratch);
      if constexpr (Problem::has_values)
        problem.best_values = detail::gather<key>(problem.team, sorted.values, positions, scratch);
    } else {
      problem.best_keys = sorted.keys;
      problem.best_values = sorted.values;
    }
  }
};

}  // namespace coop::providers
