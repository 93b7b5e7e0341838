#pragma once

#include <coop/backends/steps/digit_table.cuh>
#include <coop/registry/families/radix.hpp>

namespace coop::providers {

/// Each item draws its place among its equals from one counter for each digit.
struct shared_counters {
  using family = radix_rank_family;
  static constexpr team_kind teams = detail::regular_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "unordered, and whole warps with digits of over 4 bits";

  template <class Problem>
  using table = detail::digit_table<typename Problem::team_type, Problem::radix>;

  template <class Problem>
  static constexpr bool serves =
      !Problem::stable && Problem::digit_bits > 4 && widest_lanes<typename Problem::team_type> == warp_size;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = table<Problem>::bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    const table<Problem> counters{problem.team, scratch};
    counters.clear(problem.team);
    problem.team.sync();
    const int first = problem.team.rank() * Problem::items;
    const auto is_valid = [&](int index) { return !Problem::partial || first + index < problem.valid_items; };
    const auto warp = lanes_of<warp_size>(problem.team);

    thread_data<int, Problem::items> earlier;
    if (is_skewed<Problem::digit_bits>(warp, problem.digits[0])) {
      earlier = detail::make_items<Problem::items>([&](int index) {
        return draw_together<Problem>(warp, counters.row(), problem.digits[index], is_valid(index));
      });
    } else {
      earlier = detail::make_items<Problem::items>([&](int index) {
        return is_valid(index) ? static_cast<int>(hardware::fetch_add(counters.row() + problem.digits[index], 1U)) : 0;
      });
    }

    counters.scan([&](int digit, int begin, int end) { problem.report(digit, begin, end); });
    problem.digits = detail::make_items<Problem::items>([&](int index) {
      return is_valid(index) ? earlier[index] + static_cast<int>(counters.row()[problem.digits[index]]) : first + index;
    });
    problem.team.sync();
  }

 private:
  /// Lanes with one digit take turns at its counter. Beyond this many, finding them first is cheaper.
  static constexpr int most_turns = 10;

  template <int Bits, class Warp>
  COOP_DEVICE static bool is_skewed(const Warp& warp, int digit) {
    return warp.any(hardware::count_ones(detail::lanes_with_digit<Bits>(warp, digit)) > most_turns);
  }

  /// The first of the lanes with a digit draws for them all. Invalid items are in the last lanes.
  template <class Problem, class Warp>
  COOP_DEVICE static int draw_together(const Warp& warp, detail::word* counters, int digit, bool is_valid) {
    hardware::lane_mask alike = detail::lanes_with_digit<Problem::digit_bits>(warp, digit);
    const int leader = hardware::lowest_one(alike);
    if constexpr (Problem::partial) alike &= hardware::lanes_where(warp.mask(), is_valid);
    const auto count = static_cast<detail::word>(hardware::count_ones(alike));
    const detail::word drawn = warp.rank() == leader ? hardware::fetch_add(counters + digit, count) : 0;
    return static_cast<int>(warp.shuffle(drawn, leader)) + hardware::count_ones(alike & detail::lanes_below(warp));
  }
};

}  // namespace coop::providers
