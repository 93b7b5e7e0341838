// The providers in which each item counts and draws with one atomic addition. Unlike a read and a write, that need not
// wait for the item before.
#pragma once

#include <coop/backends/radix_rank/counting.cuh>

namespace coop::providers {

/// Each thread has counters of its own, so its time does not depend on the digits.
struct thread_counters {
  using family = radix_rank_family;
  static constexpr team_kind teams = detail::regular_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs =
      "digits with at most twice as many values as a thread has items, or part of a warp and at most 4 bits";

  template <class Problem, int Size = Problem::team_type::size>
  static constexpr bool pairs_warps = widest_lanes<typename Problem::team_type> == warp_size &&
                                      Size % (2 * warp_size) == 0 && Size * Problem::items < 65536;

  template <class Problem, class Team = typename Problem::team_type>
  using table =
      detail::digit_table<Team, Problem::radix, Team::size / (pairs_warps<Problem> ? 2 : 1), pairs_warps<Problem>>;

  /// Whole warps can also vote, which is cheaper than scanning many counters.
  template <class Problem>
  static constexpr bool serves =
      pairs_warps<Problem> ? Problem::radix <= detail::min_of(2 * Problem::items, 64)
                           : widest_lanes<typename Problem::team_type> < warp_size && Problem::radix <= 16;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = table<Problem>::bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    constexpr bool paired = pairs_warps<Problem>;
    const table<Problem> counters{problem.team, scratch};
    const auto rank = static_cast<unsigned>(problem.team.rank());
    const unsigned column = paired ? (rank / (2 * warp_size) * warp_size) + (rank % warp_size) : rank;
    const unsigned half = paired ? rank / warp_size % 2 : 0;
    const auto draw = [&](int index) {
      return hardware::fetch_add(&counters.at(problem.digits[index], column), detail::word{1} << (16 * half));
    };
    detail::count_and_scan<Arch>(problem, counters, draw, paired ? 0xFFFFU : ~0U);
    problem.digits = detail::make_items<Problem::items>(
        [&](int index) { return static_cast<int>(paired ? hardware::half_of(draw(index), half) : draw(index)); });
    problem.team.sync();
  }
};

/// All warps share the counters. Lanes with one digit take turns at a counter, so there are several for each digit.
struct shared_counters {
  using family = radix_rank_family;
  static constexpr team_kind teams = detail::regular_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "unordered, and digits with at most twice as many values as there are threads";

  /// More than eight counters for each thread cost more to scan than they save in turns.
  template <class Problem>
  static constexpr int columns =
      detail::min_of<int>(cuda::std::bit_floor(unsigned{
                              detail::min_of(8 * Problem::team_type::size / Problem::radix, Problem::team_type::size)}),
                          warp_size);

  template <class Problem>
  using table = detail::digit_table<typename Problem::team_type, Problem::radix, detail::max_of(columns<Problem>, 1)>;

  template <class Problem>
  static constexpr bool serves = !Problem::stable && columns<Problem> >= 4;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = table<Problem>::bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    const table<Problem> counters{problem.team, scratch};
    const unsigned column = static_cast<unsigned>(problem.team.rank()) % columns<Problem>;
    const auto draw = [&](int index) {
      const int position = (problem.team.rank() * Problem::items) + index;
      if (Problem::partial && position >= problem.valid_items) return position;
      return static_cast<int>(hardware::fetch_add(&counters.at(problem.digits[index], column), 1U));
    };
    detail::count_and_scan<Arch>(problem, counters, draw);
    problem.digits = detail::make_items<Problem::items>(draw);
    problem.team.sync();
  }
};

}  // namespace coop::providers
