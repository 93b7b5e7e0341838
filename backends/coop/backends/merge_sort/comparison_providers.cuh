// The providers that serve any key and any order.
#pragma once

#include <coop/backends/merge_sort/comparison_sort.cuh>

namespace coop::providers {

/// A bitonic network in registers. It needs no shared memory, so it serves every thread and group of lanes.
struct register_network {
  using family = merge_sort_family;
  static constexpr team_kind teams = teams_in_warp;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = 0;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::comparison_sort<Problem, detail::lane_memory::none>::template run<Arch>(problem, scratch);
  }
};

/// Sorts runs with the network and merges them in shared memory, through which heavy values move only once.
struct shared_merge {
  using family = merge_sort_family;
  static constexpr team_kind teams = team_kind::lanes | teams_across_warps;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "more than a warp, heavy values, or a partial tile under a comparator";

  template <class Problem>
  using sort = detail::comparison_sort<Problem, detail::lane_memory::shared>;

  template <class Problem>
  static constexpr bool serves = team_across_warps<typename Problem::team_type> || detail::has_heavy_values<Problem> ||
                                 detail::merges_from_threads<Problem> || detail::pads_tail<Problem>;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = sort<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    sort<Problem>::template run<Arch>(problem, scratch);
  }
};

}  // namespace coop::providers
