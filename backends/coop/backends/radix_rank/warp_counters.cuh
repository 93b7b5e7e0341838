#pragma once

#include <coop/backends/radix_rank/counting.cuh>
#include <coop/backends/steps/draw_rank.cuh>

namespace coop {
namespace detail {

/// Each warp has a column of counters, and works through its items 32 neighbours at a time.
template <class Problem>
class warp_rank {
  using team = typename Problem::team_type;
  using warp_team = lanes_team<warp_size, team::block_size>;
  static constexpr int items = Problem::items;
  static constexpr int warps = team::size / warp_size;
  using table = digit_table<team, Problem::radix, warps | 1>;

  /// Each item's cell holds its digit, and then its rank.
  using number = cuda::std::conditional_t<team::size * items <= 65536, cuda::std::uint16_t, word>;
  using warp_tile = vector_tile<number, warp_team, items>;
  static constexpr int tile_bytes = items == 1 ? 0 : warp_tile::bytes();

 public:
  static constexpr cuda::std::size_t scratch_bytes = table::bytes + (warps * tile_bytes);

  template <architecture Arch>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    const auto warp = lanes_of<warp_size>(problem.team);
    const unsigned column = static_cast<unsigned>(problem.team.rank()) / warp_size;
    const table counters{problem.team, scratch};
    const warp_tile tile{warp, scratch + table::bytes + (column * tile_bytes)};
    if constexpr (items > 1) {
      tile.write_blocked(make_items<items>([&](int index) { return static_cast<number>(problem.digits[index]); }));
    }
    const auto digits = [&](int row) -> word { return items == 1 ? problem.digits[0] : tile.striped(row)[0]; };
    thread_data<word, items> rows;
    count_and_scan<Arch>(problem, counters, [&](int row) {
      rows[row] = digits(row);
      hardware::fetch_add(&counters.at(rows[row], column), 1U);
    });

    const row_ranker<Problem::digit_bits, Arch, warp_team> ranker{warp};
    COOP_UNROLL
    for (int row = 0; row < items; ++row) {
      const int rank = ranker.draw(counters.at(rows[row], column), rows[row], row + 1 == items);
      if constexpr (items == 1) {
        problem.digits[0] = rank;
      } else {
        tile.striped(row)[0] = static_cast<number>(rank);
      }
    }
    if constexpr (items > 1) {
      warp.sync();
      const auto ranks = tile.read_blocked();
      problem.digits = make_items<items>([&](int index) { return static_cast<int>(ranks[index]); });
    }
    problem.team.sync();
  }
};

}  // namespace detail

namespace providers {

/// Counts for each warp, and finds the lanes with equal digits by vote.
struct warp_counters {
  using family = radix_rank_family;
  static constexpr team_kind teams = detail::regular_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "whole warps";

  template <class Problem>
  static constexpr bool serves = widest_lanes<typename Problem::team_type> == warp_size;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::warp_rank<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::warp_rank<Problem>::template run<Arch>(problem, scratch);
  }
};

}  // namespace providers
}  // namespace coop
