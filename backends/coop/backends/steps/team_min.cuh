// The least of a team's words.
#pragma once

#include <coop/backends/teams.cuh>

namespace coop::detail {

template <kernel_team Team, int Count>
inline constexpr cuda::std::size_t team_min_bytes = Team::size > warp_size
                                                        ? sizeof(words<Count>) * (Team::size / warp_size)
                                                        : 0;

/// The least over all members, for each word apart, on every member. The team's size is a power of two.
template <architecture Arch, kernel_team Team, int Count>
COOP_DEVICE words<Count> team_min(const Team& team, words<Count> least, cuda::std::byte* scratch) {
  if constexpr (Team::size > warp_size) {
    const auto warp = lanes_of<warp_size>(team);
    auto* of_warps = reinterpret_cast<words<Count>*>(scratch);
    least = team_min<Arch>(warp, least, nullptr);
    if (warp.rank() == 0) of_warps[team.thread / warp_size] = least;
    team.sync();
    least = of_warps[team.thread % (Team::size / warp_size)];
    team.sync();
    return team_min<Arch>(warp, least, nullptr);
  } else {
    return move_words(least, [&](word part) {
      if constexpr (Team::size == warp_size && hardware::has_warp_reduction<Arch>) {
        return hardware::warp_min<Arch>(part);
      } else {
        COOP_UNROLL
        for (int bit = 1; bit < Team::size; bit *= 2)
          part = min_of(part, lanes_of<Team::size>(team).shuffle_xor(part, bit));
        return part;
      }
    });
  }
}

}  // namespace coop::detail
