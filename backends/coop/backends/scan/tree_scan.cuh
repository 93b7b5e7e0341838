#pragma once

#include <coop/backends/steps/team_scan.cuh>

namespace coop::providers {

/// Folds each thread's items, scans the threads by shuffle or through the first warp, then scans each one's items.
struct tree_scan {
  using family = scan_family;
  static constexpr team_kind teams = kernel_teams;
  static constexpr architecture_range architectures{};

  template <class Problem>
  using kept_layout = detail::scratch_key<tree_scan, typename Problem::team_type, sizeof(typename Problem::value_type),
                                          Problem::traits.total>;

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      detail::team_scan_bytes<typename Problem::team_type, typename Problem::value_type, Problem::traits.total>();

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    const auto nothing = problem.total;
    problem.total = detail::scan_stretches<Problem::traits, typename Problem::value_type>(
        problem.team, detail::stretch_of<Problem::items, Problem::traits.partial>(problem.team, problem.valid_items),
        [&](int index) -> auto& { return problem.data[index]; }, problem.combine, problem.seed, scratch);
    constexpr bool leaves_gap = !Problem::traits.inclusive && !detail::is_seeded<decltype(problem.seed)> &&
                                !detail::exact_sum<typename Problem::operator_type>;
    if (leaves_gap && problem.team.rank() == 0) problem.data[0] = nothing;
  }
};

}  // namespace coop::providers
