// The teams within one warp, whose members reach each other by shuffle.
#pragma once

#include <cuda/std/bit>

#include <coop/backends/steps/words.cuh>
#include <coop/registry/team.hpp>

namespace coop {

/// What a shuffle by a distance brings.
template <class T>
struct neighbour {
  T value;
  bool exists;
};

/// `Size` neighbouring lanes, starting at a multiple of `Size`. With one lane it is the thread team.
template <int Size, int BlockSize>
struct lanes_team {
  static_assert(Size > 0 && warp_size % Size == 0);
  static constexpr team_kind kind = Size == 1 ? team_kind::thread : team_kind::lanes;
  static constexpr int size = Size;
  static constexpr int grain = Size;
  static constexpr int alignment = Size;
  static constexpr int block_size = BlockSize;

  /// The thread's rank in its block or, where the block is unknown, in its warp.
  unsigned thread;

  [[nodiscard]] COOP_DEVICE int rank() const { return static_cast<int>(thread % Size); }
  [[nodiscard]] COOP_DEVICE int members() const { return Size; }

  [[nodiscard]] COOP_DEVICE hardware::lane_mask mask() const {
    return hardware::all_lanes >> (warp_size - Size) << (thread % warp_size / Size * Size);
  }

  COOP_DEVICE void sync() const {
    if constexpr (Size > 1) hardware::sync_lanes(mask());
  }
  COOP_DEVICE void sync_unaligned() const { sync(); }

  /// Whether any member's flag is set. It does not order memory.
  [[nodiscard]] COOP_DEVICE bool any(bool flag) const { return Size > 1 ? hardware::any_lane(mask(), flag) : flag; }

  [[nodiscard]] COOP_DEVICE int count(bool flag) const {
    return hardware::count_ones(hardware::lanes_where(mask(), flag));
  }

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

  /// The value of the member `distance` ranks below this one, or above it.
  template <bool Below, class T>
  [[nodiscard]] COOP_DEVICE neighbour<T> shuffle_from(const T& value, int distance) const {
    bool exists = false;
    const T moved = detail::move_words(
        value, [&](detail::word part) { return hardware::shuffle_from<Below, Size>(mask(), part, distance, exists); });
    return {moved, exists};
  }
};

/// Any lanes of one warp, ranked in lane order.
template <int Size, bool Contiguous, int BlockSize>
struct masked_team {
  static constexpr team_kind kind = team_kind::masked_lanes;
  static constexpr int size = Size;
  static constexpr int grain = Size == dynamic_size ? 1 : Size;
  static constexpr int alignment = 1;
  static constexpr int block_size = BlockSize;

  unsigned thread;
  hardware::lane_mask lanes;

  [[nodiscard]] COOP_DEVICE int rank() const {
    return hardware::count_ones(lanes & ((1U << (thread % warp_size)) - 1));
  }
  [[nodiscard]] COOP_DEVICE int members() const { return Size == dynamic_size ? hardware::count_ones(lanes) : Size; }
  [[nodiscard]] COOP_DEVICE hardware::lane_mask mask() const { return lanes; }

  COOP_DEVICE void sync() const { hardware::sync_lanes(lanes); }
  COOP_DEVICE void sync_unaligned() const { sync(); }
  [[nodiscard]] COOP_DEVICE bool any(bool flag) const { return hardware::any_lane(lanes, flag); }

  /// The value of the member at rank `source`, which is in range.
  template <class T>
  [[nodiscard]] COOP_DEVICE T shuffle(const T& value, int source) const {
    const int lane = Contiguous ? hardware::lowest_one(lanes) + source : hardware::nth_one(lanes, source);
    return detail::move_words(value,
                              [&](detail::word part) { return hardware::shuffle(lanes, part, lane, warp_size); });
  }

  template <bool Below, class T>
  [[nodiscard]] COOP_DEVICE neighbour<T> shuffle_from(const T& value, int distance) const {
    const int source = Below ? rank() - distance : rank() + distance;
    const bool exists = Below ? source >= 0 : source < members();
    return {shuffle(value, exists ? source : rank()), exists};
  }
};

namespace detail {

/// The mask of `count` lanes from `first` on. There is at least one.
COOP_DEVICE hardware::lane_mask lane_run(int first, int count) {
  return hardware::all_lanes >> (warp_size - count) << first;
}

template <kernel_team Team>
COOP_DEVICE hardware::lane_mask lanes_below(const Team& team) {
  return (1U << (team.thread % warp_size)) - 1;
}

/// A bound on the members of a team within a warp, for loops that should unroll.
template <team_in_warp Team>
inline constexpr int most_lanes = Team::size == dynamic_size ? warp_size : Team::size;
template <team_in_warp Team>
inline constexpr int most_doublings = cuda::std::bit_width(unsigned{most_lanes<Team> - 1});

}  // namespace detail

/// The most lanes into whose aligned runs the team divides.
template <kernel_team Team>
inline constexpr int widest_lanes =
    detail::power_of_two_factor(Team::grain, detail::power_of_two_factor(Team::alignment, warp_size));

/// The run of `Size` lanes of `team` that this thread is in.
template <int Size, kernel_team Team>
COOP_DEVICE lanes_team<Size, Team::block_size> lanes_of(const Team& team) {
  static_assert(widest_lanes<Team> % Size == 0);
  return {team.thread};
}

/// Whether this thread is among the team's first `Count`. A vote shows ptxas that no warp diverges over the answer, so
/// that it emits no second copy of the shuffles that depend on it.
template <int Count, kernel_team Team>
COOP_DEVICE bool is_among_first(const Team& team) {
  if constexpr (Count == Team::size) {
    return true;
  } else if constexpr (Count == warp_size && widest_lanes<Team> == warp_size) {
    return lanes_of<warp_size>(team).any(team.rank() < Count);
  } else {
    return team.rank() < Count;
  }
}

}  // namespace coop
