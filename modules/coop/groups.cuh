// The groups of threads inside a kernel.
#pragma once

#include <coop/backends/teams.cuh>

namespace coop {

/// A group that operations accept inside a kernel: it lowers to a team.
template <class Group>
concept kernel_group = kernel_team<typename Group::team_type> && requires(const Group& group) {
  { group.team() } -> cuda::std::same_as<typename Group::team_type>;
};

namespace detail {

template <kernel_team Team>
class group_base {
 public:
  using team_type = Team;

  [[nodiscard]] COOP_DEVICE int rank() const { return team_.rank(); }
  [[nodiscard]] COOP_HOST_DEVICE static constexpr int size() { return Team::size; }
  [[nodiscard]] COOP_HOST_DEVICE static constexpr bool is_member() { return true; }
  /// Waits for all members, and orders their accesses to memory.
  COOP_DEVICE void sync() const { team_.sync(); }
  [[nodiscard]] COOP_DEVICE Team team() const { return team_; }

 protected:
  COOP_DEVICE explicit group_base(unsigned thread) : team_{thread} {}

 private:
  Team team_;
};

COOP_DEVICE unsigned rank_in_block(dim3 shape) {
  const dim3 index = hardware::thread_index();
  return index.x + (shape.y == 1 ? 0 : shape.x * index.y) + (shape.z == 1 ? 0 : shape.x * shape.y * index.z);
}

}  // namespace detail

/// The calling block, which must have been launched with exactly this shape. Ranks run along x, then y, then z.
template <int X, int Y = 1, int Z = 1>
class this_block : public detail::group_base<block_team<X * Y * Z>> {
  static_assert(X > 0 && Y > 0 && Z > 0 && X * Y * Z <= max_block_threads, "coop: a block has 1 to 1024 threads");

 public:
  COOP_DEVICE this_block() : detail::group_base<block_team<X * Y * Z>>{detail::rank_in_block({X, Y, Z})} {
    const dim3 shape = hardware::block_shape();
    if (shape.x != X || shape.y != Y || shape.z != Z) {
      hardware::trap("coop: the kernel was launched with another block shape than its this_block names");
    }
  }
};

/// The calling warp. Made from its block it may use shared memory, and so has faster ways to sort pairs.
template <int BlockSize = unknown_block_size>
class this_warp : public detail::group_base<lanes_team<warp_size, BlockSize>> {
  using base = detail::group_base<lanes_team<warp_size, BlockSize>>;
  static_assert(BlockSize % warp_size == 0, "coop: this_warp needs a block of whole warps");

 public:
  COOP_DEVICE this_warp()
    requires(BlockSize == unknown_block_size)
      : base{static_cast<unsigned>(hardware::lane_id())} {
    const dim3 shape = hardware::block_shape();
    const unsigned threads = shape.x * shape.y * shape.z;
    if (threads % warp_size != 0 && detail::rank_in_block(shape) / warp_size == threads / warp_size) {
      hardware::trap("coop: this_warp needs a whole warp, but the block ends in a partial one");
    }
  }

  template <int X, int Y, int Z>
    requires(X * Y * Z == BlockSize)
  COOP_DEVICE explicit this_warp(const this_block<X, Y, Z>& block) : base{block.team().thread} {}
};

template <int X, int Y, int Z>
this_warp(const this_block<X, Y, Z>&) -> this_warp<X * Y * Z>;

/// The calling thread alone.
class this_thread : public detail::group_base<lanes_team<1, unknown_block_size>> {
 public:
  COOP_DEVICE this_thread() : group_base{static_cast<unsigned>(hardware::lane_id())} {}
};

/// Splits a group into runs of `Size` neighbouring threads.
template <int Size>
struct group_by {
  static_assert(Size > 0 && warp_size % Size == 0, "coop: group_by takes 1, 2, 4, 8, 16 or 32 lanes");
  static constexpr int size = Size;
};

template <class Mapping>
concept group_mapping = cuda::std::is_same_v<Mapping, group_by<Mapping::size>>;

/// The part of `Parent` that `Mapping` puts the calling thread in. Siblings are independent, and may diverge.
template <kernel_group Parent, group_mapping Mapping>
class group : public detail::group_base<lanes_team<Mapping::size, Parent::team_type::block_size>> {
  static_assert(Parent::size() % Mapping::size == 0, "coop: the size in group_by must divide the parent group's size");

 public:
  COOP_DEVICE group(const Parent& parent, Mapping /*mapping*/)
      : detail::group_base<lanes_team<Mapping::size, Parent::team_type::block_size>>{parent.team().thread} {}
};

}  // namespace coop
