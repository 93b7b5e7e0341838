// What the top-k providers share: the codes that they compare, and fetching the items that they chose.
#pragma once

#include <coop/backends/merge_sort/comparison_sort.cuh>
#include <coop/backends/steps/gather.cuh>
#include <coop/registry/families/topk.hpp>

namespace coop::detail {

template <class Problem>
concept has_short_codes = coded_order<typename Problem::order_type> && sizeof(typename Problem::key_type) <= 8;

/// The least code is the best. Invalid items get the greatest, and lose every tie by their positions.
template <has_short_codes Problem>
COOP_DEVICE auto codes_of(const Problem& problem) {
  using code = register_code<typename Problem::order_type>;
  return make_items<Problem::items>(
      [&](int index) -> code { return problem.is_valid(index) ? problem.order.rank(problem.keys[index]) : ~code{0}; });
}

template <class T, int Items>
COOP_DEVICE T least_of(const thread_data<T, Items>& data) {
  T least = data[0];
  COOP_UNROLL
  for (int index = 1; index < Items; ++index) least = min_of(least, data[index]);
  return least;
}

template <class Problem>
inline constexpr cuda::std::size_t fetch_bytes =
    gather_bytes<typename Problem::team_type, Problem::items, typename Problem::key_type>;

/// Sets the best values to those at `positions`. The scratch must be free, and is free again afterwards.
template <class Problem>
COOP_DEVICE void fetch_values(Problem& problem, const thread_data<int, Problem::traits.result_items>& positions,
                              cuda::std::byte* scratch) {
  if constexpr (Problem::traits.values_are_positions) {
    problem.best_values = positions;
  } else if constexpr (Problem::has_values) {
    problem.best_values = gather<typename Problem::key_type>(problem.team, problem.values, positions, scratch);
  }
}

}  // namespace coop::detail
