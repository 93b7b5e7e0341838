#pragma once

#include <coop/backends/teams.cuh>
#include <coop/registry/families/radix.hpp>

namespace coop::providers {

/// Gives every lane all the digits, as one vote for each bit of each item. It needs no scratch, and its price grows
/// with the square of the items, so it stands in the registry twice.
template <int MostItems>
struct vote_rank {
  using family = radix_rank_family;
  static constexpr team_kind teams = teams_in_warp;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "fewer items";

  template <class Problem>
  static constexpr bool serves = Problem::items <= MostItems;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = 0;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* /*scratch*/) {
    const auto& team = problem.team;
    const auto digits = problem.digits;
    const hardware::lane_mask below = detail::lanes_below(team);
    const auto votes_on = [&](int index) {
      return detail::make_items<Problem::digit_bits>(
          [&](int bit) { return hardware::lanes_where(team.mask(), (digits[index] & (1 << bit)) != 0); });
    };
    const auto votes = detail::make_items<Problem::items>(votes_on);

    problem.digits = detail::make_items<Problem::items>([&](int own) {
      int rank = 0;
      COOP_UNROLL
      for (int other = 0; other < Problem::items; ++other) {
        rank += count_before(team.mask(), votes[other], digits[own], other < own ? (below * 2) + 1 : below);
      }
      return rank;
    });

    if constexpr (Problem::reports) {
      for (int digit = team.rank(); digit < Problem::radix; digit += team.members()) {
        int first = 0;
        int end = 0;
        COOP_UNROLL
        for (int index = 0; index < Problem::items; ++index) {
          first += count_before(team.mask(), votes[index], digit, 0);
          end += count_before(team.mask(), votes[index], digit, hardware::all_lanes);
        }
        problem.report(digit, first, end);
      }
      team.sync();
    }
  }

 private:
  /// How many of `lanes` voted for less than `digit`, or for `digit` itself and are among `earlier`.
  template <int Bits>
  COOP_DEVICE static int count_before(hardware::lane_mask lanes, const thread_data<hardware::lane_mask, Bits>& votes,
                                      int digit, hardware::lane_mask earlier) {
    COOP_UNROLL
    for (int bit = 0; bit < Bits; ++bit) {
      // A higher bit overrules the lower ones wherever it differs.
      const hardware::lane_mask own = (digit & (1 << bit)) != 0 ? hardware::all_lanes : 0;
      earlier = (~votes[bit] & own) | (earlier & ~(votes[bit] ^ own));
    }
    return hardware::count_ones(earlier & lanes);
  }
};

using short_vote_rank = vote_rank<2>;
using long_vote_rank = vote_rank<INT32_MAX>;

}  // namespace coop::providers
