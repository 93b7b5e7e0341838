// What is known of a group at compile time.
#pragma once

#include <cuda/std/cstdint>

#include <coop/registry/team.hpp>

namespace coop {

/// What a group is counted and split in.
enum class unit : unsigned char { thread, warp, block };

template <unit Unit>
struct unit_t {
  static constexpr unit value = Unit;
};

COOP_CONSTANT unit_t<unit::thread> in_threads{};
COOP_CONSTANT unit_t<unit::warp> in_warps{};
COOP_CONSTANT unit_t<unit::block> in_blocks{};

namespace detail {

COOP_HOST_DEVICE constexpr int gcd(int left, int right) { return right == 0 ? left : gcd(right, left % right); }

/// The least level of the hardware that is known to hold a group.
enum class level : unsigned char { warp, block, cluster, grid };

/// Facts that hold for a group and all its siblings. Numbers count threads.
struct layout {
  level within = level::warp;
  int block_size = unknown_block_size;
  int size = dynamic_size;
  int most = INT32_MAX;  ///< A bound on the size.
  int grain = 1;         ///< It divides the size.
  int alignment = 0;     ///< It divides the first thread's rank in its block.
  bool contiguous = true;
  bool takes_all = true;  ///< Every thread that makes the group is a member.
  bool is_level = false;  ///< The group is all of `within`.
  bool siblings_in_grid = false;

  [[nodiscard]] COOP_HOST_DEVICE constexpr int threads_in(unit each) const {
    return each == unit::thread ? 1 : each == unit::warp ? warp_size : block_size;
  }

  [[nodiscard]] COOP_HOST_DEVICE constexpr bool is_made_of(unit each) const {
    const int threads = threads_in(each);
    return threads == 1 ||
           (threads != unknown_block_size && contiguous && grain % threads == 0 && alignment % threads == 0);
  }

  [[nodiscard]] COOP_HOST_DEVICE constexpr bool in_one_warp() const {
    return within == level::warp || (within == level::block && most <= gcd(alignment, warp_size));
  }

  /// The size in units, where it is known.
  [[nodiscard]] COOP_HOST_DEVICE constexpr int size_in(int unit_threads) const {
    return size == dynamic_size ? dynamic_size : size / unit_threads;
  }

  /// The layout of runs within this group, of `run_size` or at most `run_most` threads. Their sizes are multiples of
  /// `run_grain`, and their starts of `spacing`.
  [[nodiscard]] COOP_HOST_DEVICE constexpr layout runs(int run_size, int run_most, int run_grain, int spacing,
                                                       bool leaves_none) const {
    layout part = *this;
    part.size = run_size;
    part.most = run_most < most ? run_most : most;
    part.grain = run_grain;
    part.alignment = gcd(alignment, spacing);
    part.takes_all = takes_all && leaves_none;
    part.is_level = is_level && size != dynamic_size && run_size == size;
    if (within > level::block && part.most <= part.alignment) {
      part.within = level::block;
      part.alignment %= block_size;
      part.is_level = run_size == block_size;
    }
    if (in_one_warp() || part.in_one_warp()) {
      part.within = level::warp;
      part.is_level = run_size == warp_size;
    }
    return part;
  }
};

/// The layout of a whole level. A cluster's or a grid's alignment is the block's size, since it starts at any block.
COOP_HOST_DEVICE constexpr layout level_layout(level whole, int block_size, int size) {
  return {.within = whole,
          .block_size = block_size,
          .size = size,
          .most = size == dynamic_size ? INT32_MAX : size,
          .grain = size == dynamic_size ? block_size : size,
          .alignment = whole == level::warp    ? size
                       : whole == level::block ? 0
                                               : block_size,
          .is_level = size != 1 || whole != level::warp,
          .siblings_in_grid = whole == level::block || whole == level::cluster};
}

template <bool Wide>
using count_type = cuda::std::conditional_t<Wide, cuda::std::int64_t, int>;

}  // namespace detail
}  // namespace coop
