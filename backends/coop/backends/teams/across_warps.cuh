// The teams that span warps of one block. For them `any` and `count` are a `sync()` too.
#pragma once

#include <coop/backends/hardware/synchronisation.cuh>
#include <coop/backends/teams/in_warp.cuh>

namespace coop {

template <int Size>
struct block_team {
  static constexpr team_kind kind = team_kind::block;
  static constexpr int size = Size;
  static constexpr int grain = Size;
  static constexpr int alignment = 0;
  static constexpr int block_size = Size;

  unsigned thread;

  [[nodiscard]] COOP_DEVICE int rank() const { return static_cast<int>(thread); }
  [[nodiscard]] COOP_DEVICE int members() const { return Size; }
  COOP_DEVICE void sync() const { hardware::sync_block(); }
  COOP_DEVICE void sync_unaligned() const { hardware::sync_block_unaligned(); }
  [[nodiscard]] COOP_DEVICE bool any(bool flag) const { return hardware::any_in_block(flag); }
  [[nodiscard]] COOP_DEVICE int count(bool flag) const { return hardware::count_in_block(flag); }
};

/// A run of a block's threads, whose size is a multiple of `Grain`, and whose first is at a multiple of `Alignment`.
template <int Size, int Grain, int Alignment, int BlockSize, class Barrier>
struct run_team {
  static constexpr team_kind kind = Size != dynamic_size && Size % warp_size == 0 && Alignment % warp_size == 0
                                        ? team_kind::warps
                                        : team_kind::threads;
  static constexpr int size = Size;
  static constexpr int grain = Grain;
  static constexpr int alignment = Alignment;
  static constexpr int block_size = BlockSize;

  unsigned thread;
  int own_rank;
  int threads;
  Barrier barrier;

  [[nodiscard]] COOP_DEVICE int rank() const { return own_rank; }
  [[nodiscard]] COOP_DEVICE int members() const { return Size == dynamic_size ? threads : Size; }
  COOP_DEVICE void sync() const { barrier.template sync<true>(*this); }
  COOP_DEVICE void sync_unaligned() const { barrier.template sync<false>(*this); }
  [[nodiscard]] COOP_DEVICE bool any(bool flag) const { return count(flag) != 0; }
  [[nodiscard]] COOP_DEVICE int count(bool flag) const { return barrier.count(*this, flag); }
};

// A team's parts are the teams of the next level down: its lanes in each warp, or its blocks.

/// The part that this thread is in.
template <team_across_warps Team>
COOP_DEVICE auto part_of(const Team& team) {
  if constexpr (widest_lanes<Team> == warp_size || widest_lanes<Team> == Team::size) {
    return lanes_of<widest_lanes<Team>>(team);
  } else {
    const int start = static_cast<int>(team.thread % warp_size) - team.rank();
    const int first = detail::max_of(start, 0);
    return masked_team<dynamic_size, true, Team::block_size>{
        team.thread, detail::lane_run(first, detail::min_of(start + team.members(), warp_size) - first)};
  }
}

/// The index of the part that holds the member at `rank`.
template <team_across_warps Team>
COOP_DEVICE int part_holding(const Team& team, int rank) {
  const unsigned first_lane = Team::alignment % warp_size == 0 ? 0 : (team.thread - team.rank()) % warp_size;
  return static_cast<int>((first_lane + rank) / warp_size);
}

}  // namespace coop
