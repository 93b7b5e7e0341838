// The teams inside a kernel.
#pragma once

#include <coop/backends/steps/words.cuh>
#include <coop/registry/team.hpp>

namespace coop {

/// `Size` neighbouring lanes, starting at a multiple of `Size`. With one lane it is the thread team.
template <int Size, int BlockSize>
struct lanes_team {
  static_assert(Size > 0 && warp_size % Size == 0);
  static constexpr team_kind kind = Size == 1 ? team_kind::thread : team_kind::lanes;
  static constexpr int size = Size;
  static constexpr int block_size = BlockSize;

  /// The thread's rank in its block or, where the block is unknown, in its warp.
  unsigned thread;

  [[nodiscard]] COOP_DEVICE int rank() const { return static_cast<int>(thread % Size); }

  [[nodiscard]] COOP_DEVICE hardware::lane_mask mask() const {
    return hardware::all_lanes >> (warp_size - Size) << (thread % warp_size / Size * Size);
  }

  COOP_DEVICE void sync() const {
    if constexpr (Size > 1) hardware::sync_lanes(mask());
  }

  /// Whether any member's flag is set. It does not order memory.
  [[nodiscard]] COOP_DEVICE bool any(bool flag) const { return Size > 1 ? hardware::any_lane(mask(), flag) : flag; }

  [[nodiscard]] COOP_DEVICE int count(bool flag) const { return hardware::count_lanes(mask(), flag); }

  /// The value of the member at rank `source`, modulo the size.
  template <class T>
  [[nodiscard]] COOP_DEVICE T shuffle(const T& value, int source) const {
    if constexpr (Size == 1) return value;
    return detail::move_words(value, [&](detail::word part) { return hardware::shuffle(mask(), part, source, Size); });
  }

  /// The value of the member whose rank differs from this one's in `rank_bits`.
  template <class T>
  [[nodiscard]] COOP_DEVICE T shuffle_xor(const T& value, int rank_bits) const {
    return detail::move_words(value, [&](detail::word part) { return hardware::shuffle_xor(mask(), part, rank_bits); });
  }
};

template <int Size>
struct block_team {
  static constexpr team_kind kind = team_kind::block;
  static constexpr int size = Size;
  static constexpr int block_size = Size;

  unsigned thread;

  [[nodiscard]] COOP_DEVICE int rank() const { return static_cast<int>(thread); }
  COOP_DEVICE void sync() const { hardware::sync_block(); }

  /// Whether any member's flag is set. Like `count`, it is a `sync()` too.
  [[nodiscard]] COOP_DEVICE bool any(bool flag) const { return hardware::any_in_block(flag); }
  [[nodiscard]] COOP_DEVICE int count(bool flag) const { return hardware::count_in_block(flag); }
};

/// The run of `Size` lanes of `team` that this thread is in.
template <int Size, kernel_team Team>
COOP_DEVICE lanes_team<Size, Team::block_size> lanes_of(const Team& team) {
  static_assert(Team::size % Size == 0);
  return {team.thread};
}

/// The most lanes that divide the team evenly.
template <kernel_team Team>
inline constexpr int widest_lanes = detail::power_of_two_factor(Team::size, warp_size);

}  // namespace coop
