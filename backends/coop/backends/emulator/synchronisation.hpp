// The door to barriers, clusters and grids on the emulator. See hardware/synchronisation.cuh and hardware/grid.cuh.
#pragma once

#include <cstdint>

#include <coop/backends/emulator/intrinsics.hpp>

namespace coop::hardware {

inline void sync_block_unaligned() { __syncthreads(); }

template <int Name>
int count_at_named(int threads, bool flag) {
  return emulator::meet_named(Name, threads, flag);
}

template <int Name, bool Aligned>
void sync_named(int threads) {
  count_at_named<Name>(threads, false);
}

template <class Condition>
void wait_until(Condition holds) {
  emulator::wait_until("another block", holds);
}

class counting_barrier {
 public:
  void open(int threads) {
    threads_ = pending_ = static_cast<std::uint16_t>(threads);
    phase_ = 0;
  }

  void close() { threads_ = 0; }

  std::uint64_t arrive() {
    emulator::yield();
    if (threads_ == 0) emulator::fail("its group's barrier is gone: a view has outlived its group");
    if (--pending_ != 0) return phase_;
    pending_ = threads_;
    return phase_++;
  }

  void wait(std::uint64_t arrival) const {
    emulator::wait_until("the rest of its group", [&] { return phase_ != arrival; });
  }

 private:
  std::uint16_t threads_;
  std::uint16_t pending_;
  std::uint32_t phase_;
};

inline void let_next_kernel_start() {}
inline void await_previous_kernel() {}

inline std::uint64_t launch_number() { return 1; }
inline int blocks_in_cluster() { return static_cast<int>(emulator::current_launch().cluster_blocks); }
inline int rank_in_cluster() { return static_cast<int>(rank_in_grid() % blocks_in_cluster()); }
inline std::int64_t cluster_rank() { return rank_in_grid() / blocks_in_cluster(); }

template <bool Aligned>
void sync_cluster() {
  emulator::meet_cluster();
}

inline void* in_cluster_block(void* own, int rank) { return emulator::in_cluster_block(own, rank); }
inline bool is_cooperative_launch() { return emulator::current_launch().cooperative; }
inline void sync_grid() { emulator::meet_grid(); }

}  // namespace coop::hardware
