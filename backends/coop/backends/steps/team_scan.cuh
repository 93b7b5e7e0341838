// An inclusive scan of one value a thread.
#pragma once

#include <coop/backends/teams.cuh>

namespace coop::detail {

template <class T>
struct scanned {
  T inclusive;
  T total;
};

template <kernel_team Team, class T>
inline constexpr cuda::std::size_t team_scan_bytes = Team::size > warp_size ? sizeof(T) * (Team::size / warp_size) : 0;

/// Every member gets the same total. The team's size is a power of two, and the scratch is free again afterwards.
template <kernel_team Team, class T, class Combine>
COOP_DEVICE scanned<T> team_scan(const Team& team, T value, Combine combine, cuda::std::byte* scratch) {
  const auto lanes = lanes_of<widest_lanes<Team>>(team);
  COOP_UNROLL
  for (int distance = 1; distance < lanes.size; distance *= 2) {
    const T combined = combine(lanes.shuffle(value, lanes.rank() - distance), value);
    if (lanes.rank() >= distance) value = combined;
  }
  if constexpr (Team::size <= warp_size) {
    return {value, lanes.shuffle(value, lanes.size - 1)};
  } else {
    auto* of_warps = reinterpret_cast<T*>(scratch);
    const int own_warp = team.rank() / warp_size;
    if (lanes.rank() == warp_size - 1) of_warps[own_warp] = value;
    team.sync();
    T total = of_warps[0];
    COOP_UNROLL
    for (int warp = 1; warp < Team::size / warp_size; ++warp) {
      if (warp == own_warp) value = combine(total, value);
      total = combine(total, of_warps[warp]);
    }
    team.sync();
    return {value, total};
  }
}

}  // namespace coop::detail
