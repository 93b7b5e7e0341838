#pragma once

#include <coop/backends/steps/team_reduce.cuh>
#include <coop/registry/families/reduce_scan.hpp>

namespace coop::providers {

/// Folds each thread's items, then combines the threads by instruction, by shuffle or through the first warp.
struct tree_reduce {
  using family = reduce_family;
  static constexpr team_kind teams = kernel_teams;
  static constexpr architecture_range architectures{};

  template <class Problem>
  using kept_layout =
      detail::scratch_key<tree_reduce, typename Problem::team_type, sizeof(typename Problem::value_type),
                          Problem::broadcast && detail::reduces_by_instruction<typename Problem::operator_type,
                                                                               typename Problem::value_type>
                              ? 1
                              : 0>;

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      detail::team_reduce_bytes<typename Problem::team_type, typename Problem::value_type,
                                typename Problem::operator_type, Problem::broadcast>();

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    problem.total = detail::reduce_stretches<Arch, Problem::broadcast, typename Problem::value_type>(
        problem.team, detail::stretch_of<Problem::items, Problem::partial>(problem.team, problem.valid_items),
        [&](int index) -> const auto& { return problem.data[index]; }, problem.combine, scratch);
  }
};

}  // namespace coop::providers
