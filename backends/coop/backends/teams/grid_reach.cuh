// How the blocks of a cooperative launch reach each other: through areas in global memory.
#pragma once

#include <coop/backends/hardware/grid.cuh>
#include <coop/backends/teams/across_blocks.cuh>

namespace coop {
namespace detail {

/// The areas are static, so launches that run side by side take turns with them. All blocks of one launch hold the
/// lease together, and all are resident, so whoever waits for it waits for blocks that can finish.
struct area_lease {
  /// The launch that has it, then how many blocks hold it.
  using state = unsigned long long;
  static constexpr unsigned holder_bits = 24;
  static constexpr state holders = (state{1} << holder_bits) - 1;

  COOP_DEVICE static state* shared_state() {
    return reinterpret_cast<state*>(hardware::static_global<area_lease, sizeof(state)>());
  }

  COOP_DEVICE static void take() {
    state* lease = shared_state();
    const state ours = state{hardware::launch_number()} << holder_bits;
    for (;;) {
      state seen = 0;
      hardware::wait_until([&] {
        seen = hardware::load_atomically(lease);
        return (seen & ~holders) == ours || (seen & holders) == 0;
      });
      if ((seen & ~holders) != ours) {
        if (hardware::replace_if_equal(lease, seen, ours + 1)) break;
      } else if ((hardware::fetch_add(lease, state{1}) & ~holders) == ours) {
        break;
      } else {
        give_back();
      }
    }
    hardware::fence();
  }

  COOP_DEVICE static void give_back() {
    hardware::fence();
    hardware::fetch_add(shared_state(), ~state{0});
  }
};

COOP_DEVICE void require_cooperative_launch() {
  if (!hardware::is_cooperative_launch()) {
    hardware::trap("coop: blocks of a grid can work together only in a cooperative launch");
  }
}

}  // namespace detail

/// See `cluster_reach`.
template <int BlockSize>
struct grid_reach {
  static constexpr team_kind kind = team_kind::grid;
  static constexpr int block_size = BlockSize;
  static constexpr bool starts_cleared = true;

  /// What 256 multiprocessors, of 32 blocks and 2,048 threads each, can hold.
  static constexpr int most_blocks = 256 * detail::min_of(32, 2048 / BlockSize);

  template <class Owner, cuda::std::size_t Bytes>
  class area {
   public:
    cuda::std::byte* own = hardware::static_global<Owner, Bytes * most_blocks>() + (Bytes * hardware::rank_in_grid());

    COOP_DEVICE explicit area(unsigned thread) : leads_{thread == 0} {
      detail::require_cooperative_launch();
      if (hardware::blocks_in_grid() > most_blocks) hardware::trap("coop: the grid has more blocks than its scratch");
      if (leads_) detail::area_lease::take();
      hardware::sync_block_unaligned();
    }

    COOP_DEVICE ~area() {
      hardware::sync_block_unaligned();
      if (leads_) detail::area_lease::give_back();
    }

    area(const area&) = delete;
    area& operator=(const area&) = delete;

   private:
    bool leads_;
  };

  COOP_DEVICE static void* at_distance(void* own, int distance, unsigned area_bytes) {
    return static_cast<cuda::std::byte*>(own) + (cuda::std::int64_t{distance} * area_bytes);
  }

  template <bool Aligned>
  COOP_DEVICE static void sync_all() {
    detail::require_cooperative_launch();
    hardware::sync_grid();
  }
};

}  // namespace coop
