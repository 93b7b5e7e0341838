// The least and greatest word in a team.
#pragma once

#include <coop/backends/teams.cuh>

namespace coop::detail {

struct alignas(2 * sizeof(word)) word_range {
  word least = ~word{0};
  word greatest = 0;

  COOP_DEVICE void include(const word_range& other) {
    least = min_of(least, other.least);
    greatest = max_of(greatest, other.greatest);
  }
};

template <kernel_team Team>
inline constexpr cuda::std::size_t team_range_bytes = Team::size > warp_size
                                                          ? sizeof(word_range) * (Team::size / warp_size)
                                                          : 0;

/// The range that covers every member's, on all members. The team's size is a power of two.
template <architecture Arch, kernel_team Team>
COOP_DEVICE word_range team_range(const Team& team, word_range range, cuda::std::byte* scratch) {
  if constexpr (Team::size > warp_size) {
    const auto warp = lanes_of<warp_size>(team);
    auto* of_warps = reinterpret_cast<word_range*>(scratch);
    range = team_range<Arch>(warp, range, nullptr);
    if (warp.rank() == 0) of_warps[team.thread / warp_size] = range;
    team.sync();
    range = of_warps[team.thread % (Team::size / warp_size)];
    team.sync();
    return team_range<Arch>(warp, range, nullptr);
  } else if constexpr (Team::size == warp_size && hardware::has_warp_reduction<Arch>) {
    return {hardware::warp_min(range.least), hardware::warp_max(range.greatest)};
  } else {
    COOP_UNROLL
    for (int bit = 1; bit < Team::size; bit *= 2) range.include(lanes_of<Team::size>(team).shuffle_xor(range, bit));
    return range;
  }
}

}  // namespace coop::detail
