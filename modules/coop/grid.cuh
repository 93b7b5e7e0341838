// The whole grid as a group.
#pragma once

#include <coop/backends/teams/grid_reach.cuh>
#include <coop/groups.cuh>

namespace coop {

/// The calling grid. To sync it, and for any operation but `load` and `store`, the launch must be cooperative.
template <int BlockSize>
class this_grid
    : public detail::level_base<detail::level::grid, blocks_team<grid_reach<BlockSize>, dynamic_size, true>> {
 public:
  template <block_group Block>
    requires(Block::layout.size == BlockSize)
  COOP_DEVICE explicit this_grid(const Block& block)
      : this_grid::group_base{
            {{block.team().thread, hardware::rank_in_grid(), hardware::blocks_in_grid()}, true, 0, 1}} {}
};

template <block_group Block>
this_grid(const Block&) -> this_grid<Block::layout.size>;

}  // namespace coop
