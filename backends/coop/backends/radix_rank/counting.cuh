// The first half of a rank by counters. In the second, each item draws its rank from the counter that counted it.
#pragma once

#include <coop/backends/steps/digit_table.cuh>
#include <coop/registry/families/radix.hpp>

namespace coop::detail {

/// Calls `count(index)` for each item, then leaves in each counter the rank of its first item, and reports the digits.
/// `first_mask` picks a digit's first counter out of its first word.
template <architecture Arch, class Problem, class Table, class Count>
COOP_DEVICE void count_and_scan(const Problem& problem, const Table& table, Count count, word first_mask = ~word{0}) {
  using team = typename Problem::team_type;
  table.clear();
  problem.team.sync();
  COOP_UNROLL
  for (int index = 0; index < Problem::items; ++index) count(index);
  table.template scan<Arch>();

  if constexpr (Problem::reports) {
    const auto first_rank = [&](int digit) {
      return digit == Problem::radix ? team::size * Problem::items : static_cast<int>(table.at(digit) & first_mask);
    };
    for (int digit = problem.team.rank(); digit < Problem::radix; digit += team::size) {
      problem.report(digit, first_rank(digit), first_rank(digit + 1));
    }
    problem.team.sync();
  }
}

}  // namespace coop::detail
