#pragma once

#include <coop/backends/steps/delegate.cuh>
#include <coop/backends/steps/shared_tile.cuh>
#include <coop/registry/families/radix.hpp>

namespace coop::providers {

/// Sorts tags of digit and position with the registry's merge sort, and looks each one up.
struct sorted_rank {
  using family = radix_rank_family;
  static constexpr team_kind teams = team_kind::lanes | teams_across_warps | team_kind::cluster;
  static constexpr architecture_range architectures{};

  template <class Problem>
  using tag_sort = merge_sort_problem<typename Problem::team_type, detail::word, no_value, Problem::items,
                                      builtin_order<detail::word>, sort_traits{}, typename Problem::registry>;
  template <class Problem>
  using tag_tile = detail::shared_tile<detail::word, typename Problem::team_type, Problem::items>;

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      detail::max_of(detail::step_bytes<tag_sort<Problem>>, tag_tile<Problem>::bytes());

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    constexpr unsigned position_bits = 23;
    const auto& team = problem.team;
    const int size = team.members() * Problem::items;
    const auto tag_of = [](int digit, int position) {
      return (static_cast<detail::word>(digit) << position_bits) + position;
    };
    const auto tags = detail::make_items<Problem::items>(
        [&](int index) { return tag_of(problem.digits[index], (team.rank() * Problem::items) + index); });
    tag_sort<Problem> sorted{team, tags, {}, {}, size};
    detail::delegate<Arch>(sorted, scratch);

    const tag_tile<Problem> tile{team, scratch};
    tile.write_blocked(sorted.keys);
    team.sync();
    const auto count_below = [&](detail::word tag) {
      int low = 0;
      for (int high = size; low < high;) {
        const int middle = (low + high) / 2;
        if (tile.read(middle) < tag) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    };
    problem.digits = detail::make_items<Problem::items>([&](int index) { return count_below(tags[index]); });
    for (int digit = team.rank(); Problem::reports && digit < Problem::radix; digit += team.members()) {
      problem.report(digit, count_below(tag_of(digit, 0)), count_below(tag_of(digit + 1, 0)));
    }
    team.sync();
  }
};

}  // namespace coop::providers
