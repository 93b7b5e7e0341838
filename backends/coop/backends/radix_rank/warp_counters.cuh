#pragma once

#include <coop/backends/steps/digit_table.cuh>
#include <coop/backends/steps/rearrange.cuh>
#include <coop/registry/families/radix.hpp>

namespace coop {
namespace detail {

/// Each warp has a row of counters, and works through its items 32 neighbours at a time.
template <class Problem>
class row_rank {
  using team = typename Problem::team_type;
  using warp_team = lanes_team<warp_size, team::block_size>;
  using rank_type = cuda::std::conditional_t<team::size * Problem::items <= 65536, cuda::std::uint16_t, word>;
  static constexpr int items = Problem::items;
  static constexpr int warps = team::size / warp_size;
  using table = digit_table<team, Problem::radix, warps>;
  static constexpr cuda::std::size_t tile_bytes =
      items == 1 ? 0
                 : max_of(vector_tile<rank_type, warp_team, items>::bytes(),
                          vector_tile<cuda::std::uint8_t, warp_team, items>::bytes());

 public:
  static constexpr cuda::std::size_t scratch_bytes = table::bytes + (warps * tile_bytes);

  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    const auto warp = lanes_of<warp_size>(problem.team);
    const auto own_warp = static_cast<int>(static_cast<unsigned>(problem.team.rank()) / warp_size);
    cuda::std::byte* own_tile = scratch + table::bytes + (own_warp * static_cast<int>(tile_bytes));
    const table counters{problem.team, scratch};
    word* row = counters.row(own_warp);
    counters.clear(warp, own_warp);
    warp.sync();
    const auto digits =
        transposed<cuda::std::uint8_t, arrangement::blocked, arrangement::striped>(warp, problem.digits, own_tile);

    const auto earlier = make_items<items>([&](int index) {
      const hardware::lane_mask alike = lanes_with_digit<Problem::digit_bits>(warp, digits[index]);
      const word before = (index == 0 ? 0 : row[digits[index]]) + hardware::count_ones(alike & lanes_below(warp));
      warp.sync();
      if (alike >> warp.rank() == 1) row[digits[index]] = before + 1;
      warp.sync();
      return before;
    });

    counters.scan([&](int digit, int first, int end) { problem.report(digit, first, end); });
    const auto ranks =
        make_items<items>([&](int index) { return static_cast<int>(earlier[index] + row[digits[index]]); });
    warp.sync();
    problem.digits = transposed<rank_type, arrangement::striped, arrangement::blocked>(warp, ranks, own_tile);
  }

 private:
  /// Numbers pass through scratch as `Narrow`.
  template <class Narrow, arrangement From, arrangement To>
  COOP_DEVICE static thread_data<int, items> transposed(const warp_team& warp, const thread_data<int, items>& numbers,
                                                        cuda::std::byte* scratch) {
    auto narrow = make_items<items>([&](int index) { return static_cast<Narrow>(numbers[index]); });
    if constexpr (items > 1) rearrange_in_scratch<From, To>(warp, narrow, {}, scratch);
    return make_items<items>([&](int index) { return static_cast<int>(narrow[index]); });
  }
};

}  // namespace detail

namespace providers {

/// Finds the lanes with equal digits by vote, and counts for each warp.
struct warp_counters {
  using family = radix_rank_family;
  static constexpr team_kind teams = detail::regular_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "whole warps";

  template <class Problem>
  using kept_layout = detail::scratch_key<warp_counters, typename Problem::team_type, Problem::radix, Problem::items>;

  template <class Problem>
  static constexpr bool serves = widest_lanes<typename Problem::team_type> == warp_size;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::row_rank<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::row_rank<Problem>::run(problem, scratch);
  }
};

}  // namespace providers
}  // namespace coop
