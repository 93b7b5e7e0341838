// The groups that the hardware has: a thread, a warp, a block and a cluster.
#pragma once

#include <coop/groups/group_base.cuh>

namespace coop {
namespace detail {

template <level Level, class Team>
using level_base = group_base<level_layout(Level, Team::block_size, Team::size), Team, unit::thread>;

COOP_DEVICE unsigned rank_in_block(dim3 shape) {
  const dim3 index = hardware::thread_index();
  return index.x + (shape.y == 1 ? 0 : shape.x * index.y) + (shape.z == 1 ? 0 : shape.x * shape.y * index.z);
}

COOP_DEVICE unsigned threads_in_block() {
  const dim3 shape = hardware::block_shape();
  return shape.x * shape.y * shape.z;
}

/// The standing of `Size` lanes among those of a block of any shape.
template <int Size>
COOP_DEVICE standing<lanes_team<Size, unknown_block_size>> lanes_standing() {
  return {{static_cast<unsigned>(hardware::lane_id())},
          true,
          rank_in_block(hardware::block_shape()) / Size,
          threads_in_block() / Size};
}

template <int Size>
COOP_DEVICE standing<block_team<Size>> block_standing(unsigned thread) {
  return {{thread}, true, hardware::rank_in_grid(), hardware::blocks_in_grid()};
}

}  // namespace detail

/// A whole block, or a view of one.
template <class Group>
concept block_group = kernel_group<Group> && Group::team_type::kind == team_kind::block && Group::layout.takes_all;

/// The calling block, which must have been launched with exactly this shape. Ranks run along x, then y, then z.
template <int X, int Y = 1, int Z = 1>
class this_block : public detail::level_base<detail::level::block, block_team<X * Y * Z>> {
  static_assert(X > 0 && Y > 0 && Z > 0 && X * Y * Z <= max_block_threads, "coop: a block has 1 to 1024 threads");

 public:
  COOP_DEVICE this_block()
      : this_block::group_base{detail::block_standing<X * Y * Z>(detail::rank_in_block({X, Y, Z}))} {
    const dim3 shape = hardware::block_shape();
    if (shape.x != X || shape.y != Y || shape.z != Z) {
      hardware::trap("coop: the kernel was launched with another block shape than its this_block names");
    }
  }
};

/// The calling warp. Made from its block it may use shared memory, and so has faster ways to move items.
template <int BlockSize = unknown_block_size>
class this_warp : public detail::level_base<detail::level::warp, lanes_team<warp_size, BlockSize>> {
  static_assert(BlockSize % warp_size == 0, "coop: this_warp needs a block of whole warps");

 public:
  COOP_DEVICE this_warp()
    requires(BlockSize == unknown_block_size)
      : this_warp::group_base{detail::lanes_standing<warp_size>()} {
    if (detail::threads_in_block() % warp_size != 0 && this->sibling_rank() == this->sibling_count()) {
      hardware::trap("coop: this_warp needs a whole warp, but the block ends in a partial one");
    }
  }

  template <block_group Block>
    requires(Block::layout.size == BlockSize)
  COOP_DEVICE explicit this_warp(const Block& block)
      : this_warp::group_base{{{block.team().thread}, true, block.team().thread / warp_size, BlockSize / warp_size}} {}
};

template <block_group Block>
this_warp(const Block&) -> this_warp<Block::layout.size>;

/// The calling thread alone.
class this_thread : public detail::level_base<detail::level::warp, lanes_team<1, unknown_block_size>> {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): the check overlooks the base's argument
  COOP_DEVICE this_thread() : group_base{detail::lanes_standing<1>()} {}
};

/// The calling cluster, of `Blocks` blocks where that is given. A block that is in no cluster is one by itself.
template <int BlockSize, int Blocks = dynamic_size>
class this_cluster
    : public detail::level_base<
          detail::level::cluster,
          blocks_team<cluster_reach<BlockSize>, Blocks == dynamic_size ? dynamic_size : Blocks * BlockSize, true>> {
  static_assert(Blocks == dynamic_size || Blocks > 0, "coop: a cluster has at least one block");

 public:
  template <block_group Block>
    requires(Block::layout.size == BlockSize)
  COOP_DEVICE explicit this_cluster(const Block& block)
      : this_cluster::group_base{{{block.team().thread, hardware::rank_in_cluster(), blocks()},
                                  true,
                                  hardware::cluster_rank(),
                                  hardware::blocks_in_grid() / blocks()}} {
    if (hardware::blocks_in_cluster() != blocks()) {
      hardware::trap("coop: the kernel was launched with another cluster size than its this_cluster names");
    }
  }

 private:
  COOP_DEVICE static int blocks() { return Blocks == dynamic_size ? hardware::blocks_in_cluster() : Blocks; }
};

template <block_group Block>
this_cluster(const Block&) -> this_cluster<Block::layout.size>;

}  // namespace coop
