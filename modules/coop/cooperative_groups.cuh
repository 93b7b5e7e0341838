// Groups made from those of CUDA's cooperative_groups.
#pragma once

#include <cooperative_groups.h>

#include <coop/grid.cuh>

namespace coop {
namespace detail {

/// A block of any shape that has `Size` threads.
template <int Size>
class adopted_block : public level_base<level::block, block_team<Size>> {
  static_assert(Size > 0 && Size <= max_block_threads,
                "coop: this group needs its block's number of threads, as in coop::adopt<256>(group)");

 public:
  COOP_DEVICE adopted_block()
      : adopted_block::group_base{block_standing<Size>(rank_in_block(hardware::block_shape()))} {
    if (threads_in_block() != Size) hardware::trap("coop: the block has another number of threads than adopt names");
  }
};

template <layout Layout, class Team>
class adopted_lanes : public group_base<Layout, Team, unit::thread> {
 public:
  template <class Foreign>
  COOP_DEVICE adopted_lanes(const Team& team, const Foreign& foreign)
      : adopted_lanes::group_base{{team, true, static_cast<cuda::std::int64_t>(foreign.meta_group_rank()),
                                   static_cast<cuda::std::int64_t>(foreign.meta_group_size())}} {}
};

}  // namespace detail

// Each `adopt` gives the group of the same threads with the same ranks. `BlockSize` is the block's number of threads.

template <int BlockSize = unknown_block_size>
COOP_DEVICE auto adopt(const cooperative_groups::thread_block& /*block*/) {
  return detail::adopted_block<BlockSize>{};
}

/// A tile within a warp can do without `BlockSize`, and then uses no shared memory. The whole block adopts larger ones.
template <int BlockSize = unknown_block_size, unsigned Size, class Parent>
COOP_DEVICE auto adopt(const cooperative_groups::thread_block_tile<Size, Parent>& tile) {
  constexpr int size = Size;
  if constexpr (size > warp_size) {
    return group{detail::adopted_block<BlockSize>{}, group_by<size>{}};
  } else {
    constexpr auto layout =
        detail::level_layout(detail::level::warp, BlockSize, warp_size).runs(size, size, size, size, true);
    unsigned thread = hardware::lane_id();
    if constexpr (BlockSize != unknown_block_size) thread = detail::adopted_block<BlockSize>{}.rank();
    return detail::adopted_lanes<layout, lanes_team<size, BlockSize>>{{thread}, tile};
  }
}

template <int BlockSize = unknown_block_size>
COOP_DEVICE auto adopt(const cooperative_groups::coalesced_group& lanes) {
  // The group keeps its mask to itself, so each member collects the lanes below it, and the last tells all.
  const int lane = hardware::lane_id();
  const auto size = static_cast<int>(lanes.size());
  hardware::lane_mask mask = 1U << lane;
  for (int distance = 1; distance < size; distance *= 2) mask |= lanes.shfl_up(mask, distance);
  constexpr detail::layout layout{.most = warp_size, .alignment = 1, .contiguous = false};
  return detail::adopted_lanes<layout, masked_team<dynamic_size, false, unknown_block_size>>{
      {static_cast<unsigned>(lane), lanes.shfl(mask, size - 1)}, lanes};
}

template <int BlockSize = unknown_block_size>
COOP_DEVICE auto adopt(const cooperative_groups::grid_group& /*grid*/) {
  return this_grid{detail::adopted_block<BlockSize>{}};
}

/// CUDA declares `cluster_group` only for some architectures.
template <int BlockSize = unknown_block_size, class Cluster>
  requires requires {
    Cluster::barrier_arrive();
    Cluster::dim_blocks();
  }
COOP_DEVICE auto adopt(const Cluster& /*cluster*/) {
  return this_cluster{detail::adopted_block<BlockSize>{}};
}

}  // namespace coop
