#pragma once

#include <coop/backends/steps/team_scan.cuh>
#include <coop/registry/families/radix.hpp>

namespace coop {
namespace detail {

/// Each thread has a column of 16-bit counters. A word holds a digit of the lower half and one of the upper, so that
/// one scan of the words serves both halves.
template <class Problem>
class column_rank {
  using team = typename Problem::team_type;
  static constexpr int items = Problem::items;
  static constexpr int rows = Problem::radix / 2;
  static constexpr unsigned half_bits = 16;
  using table = vector_tile<word, team, rows>;

 public:
  static constexpr cuda::std::size_t scratch_bytes = table::bytes() + team_scan_bytes<team, word, false>();

  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    const table counters{problem.team, scratch};
    const auto own_word = [&](unsigned digit) { return &counters.striped(static_cast<int>(digit % rows))[0]; };
    COOP_UNROLL
    for (int row = 0; row < rows; ++row) *own_word(row) = 0;
    // No other thread touches this column. Unlike a read and a write, an atomic need not wait for the one before.
    const auto earlier = make_items<items>([&](int index) {
      const auto digit = static_cast<word>(problem.digits[index]);
      return hardware::fetch_add(own_word(digit), word{1} + (digit / rows * ((word{1} << half_bits) - 1)));
    });

    problem.team.sync();
    auto cells = counters.read_blocked();
    const auto lower_half_first = [](word totals) { return totals << half_bits; };
    scan_stretches<scan_traits{}, word>(
        problem.team, stretch_of<rows, false>(problem.team, problem.team.members() * rows),
        [&](int index) -> word& { return cells[index]; }, builtin_operator<operation::sum, word>{},
        called_seed<decltype(lower_half_first)>{&lower_half_first},
        scratch_after(problem.team, scratch, table::bytes()));
    counters.write_blocked(cells);
    problem.team.sync();

    problem.digits = make_items<items>(
        [&](int index) { return half_of(earlier[index] + *own_word(problem.digits[index]), problem.digits[index]); });
    if constexpr (Problem::reports) report(problem, counters);
  }

 private:
  COOP_DEVICE static int half_of(word both, unsigned digit) {
    return static_cast<int>(digit < rows ? both & 0xFFFFU : both >> half_bits);
  }

  COOP_DEVICE static void report(const Problem& problem, const table& counters) {
    const int members = problem.team.members();
    const auto first_rank = [&](int digit) {
      return digit == Problem::radix ? members * items : half_of(counters.read(digit % rows * members), digit);
    };
    for (int digit = problem.team.rank(); digit < Problem::radix; digit += members) {
      problem.report(digit, first_rank(digit), first_rank(digit + 1));
    }
    problem.team.sync();
  }
};

}  // namespace detail

namespace providers {

/// Counts each thread's digits apart, and scans all the counters. Its time does not depend on the digits.
struct thread_counters {
  using family = radix_rank_family;
  static constexpr team_kind teams = team_kind::lanes | teams_across_warps;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "at most four digits for each item of a thread, and under 65,536 items a block";

  template <class Problem>
  using kept_layout = detail::scratch_key<thread_counters, typename Problem::team_type, Problem::radix>;

  template <class Problem>
  static constexpr bool serves = Problem::radix <= detail::max_of(4 * Problem::items, 16) &&
                                 Problem::team_type::block_size * Problem::items < 65536;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::column_rank<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::column_rank<Problem>::run(problem, scratch);
  }
};

}  // namespace providers
}  // namespace coop
