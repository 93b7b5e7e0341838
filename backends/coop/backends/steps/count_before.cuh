// How many things a team's earlier members have, for the steps that list or rank them.
#pragma once

#include <coop/backends/steps/team_reduce.cuh>
#include <coop/backends/steps/team_scan.cuh>

namespace coop::detail {

template <kernel_team Team>
inline constexpr cuda::std::size_t count_before_bytes =
    is_whole_warps<Team> ? relay<Team, word>::bytes : team_scan_bytes<Team, word, true>();

/// The sum of the `count`s of the members before this one and, if `Total`, of all. The team must sync before it uses
/// the scratch again.
template <architecture Arch, bool Total = false, kernel_team Team>
COOP_DEVICE scanned<word> count_before(const Team& team, word count, cuda::std::byte* scratch) {
  constexpr builtin_operator<operation::sum, word> sum;
  if constexpr (is_whole_warps<Team>) {
    // Unlike raking, this takes one barrier and few registers, which matters more amid other work.
    const auto warp = lanes_of<warp_size>(team);
    const relay<Team, word> totals{team, scratch};
    const word before = scan_in_warp<scan_traits{}>(warp, count, sum, no_seed{}, warp_size).value;
    if (warp.rank() == warp_size - 1) totals.own() = before + count;
    team.sync();
    const word total = warp.rank() < Team::size / warp_size ? totals.of(warp.rank()) : 0;
    const auto add_up = [&](word own) { return reduce_in_warp<Arch, true, false>(warp, own, sum, warp_size); };
    return {before + add_up(warp.rank() < totals.own_part() ? total : 0), Total ? add_up(total) : 0};
  } else {
    return team_scan<scan_traits{.total = Total}>(team, count, sum, no_seed{}, team.members(), scratch);
  }
}

}  // namespace coop::detail
