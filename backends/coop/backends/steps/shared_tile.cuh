// A team's tile in shared memory, addressed by position.
#pragma once

#include <coop/backends/teams.cuh>
#include <coop/registry/thread_data.hpp>

namespace coop::detail {

/// Threads' shares lie an odd number of items apart, so that blocked accesses meet no bank conflict.
template <class T, int Threads, int Items>
class shared_tile {
  static_assert(alignof(T) <= scratch_alignment, "coop: a key may be aligned to at most 16 bytes");
  using cell = pack<T, 1>;
  static constexpr int stride = Items | 1;

 public:
  /// The bytes of a tile that may also be read, but not written, `overrun` positions past its end.
  COOP_HOST_DEVICE static constexpr cuda::std::size_t bytes(int overrun = 0) {
    return aligned_for_scratch(sizeof(cell) * ((Threads * stride) + overrun));
  }

  COOP_DEVICE explicit shared_tile(cuda::std::byte* scratch) : cells_{reinterpret_cast<cell*>(scratch)} {}

  [[nodiscard]] COOP_DEVICE const T& at(int position) const { return cells_[slot(position)][0]; }
  [[nodiscard]] COOP_DEVICE T read(int position) const { return cell{cells_[slot(position)]}[0]; }
  COOP_DEVICE void write(int position, const T& value) const { cells_[slot(position)] = cell{{value}}; }

  COOP_DEVICE void write_blocked(int rank, const thread_data<T, Items>& data) const {
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) cells_[(rank * stride) + index] = cell{{data[index]}};
  }

  [[nodiscard]] COOP_DEVICE thread_data<T, Items> read(const thread_data<int, Items>& positions) const {
    return make_items<Items>([&](int index) { return read(positions[index]); });
  }

 private:
  COOP_DEVICE static unsigned slot(unsigned position) {
    return stride == Items ? position : position + (position / Items);
  }

  cell* cells_;
};

/// The positions of a thread's own items.
template <int Items, kernel_team Team>
COOP_DEVICE thread_data<int, Items> blocked_positions(const Team& team) {
  return make_items<Items>([&](int index) { return (team.rank() * Items) + index; });
}

}  // namespace coop::detail
