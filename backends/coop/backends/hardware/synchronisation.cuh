// The door to barriers, clusters and overlapping kernels.
#pragma once

#include <coop/backends/hardware/kernel.cuh>

#if defined(COOP_EMULATOR)
#include <coop/backends/emulator/synchronisation.hpp>
#else
#include <cuda_awbarrier_primitives.h>

namespace coop::hardware {

// An `Aligned` barrier is faster, but all of a warp's threads must reach it at the same place in the code.

COOP_DEVICE void sync_block_unaligned() { asm volatile("barrier.sync 0;" ::: "memory"); }

/// The name is a constant, since one in a register would reserve all 16 barriers and so limit occupancy.
template <int Name, bool Aligned>
COOP_DEVICE void sync_named(int threads) {
  if constexpr (Aligned) {
    asm volatile("barrier.sync.aligned %0, %1;" ::"n"(Name), "r"(threads) : "memory");
  } else {
    asm volatile("barrier.sync %0, %1;" ::"n"(Name), "r"(threads) : "memory");
  }
}

template <int Name>
COOP_DEVICE int count_at_named(int threads, bool flag) {
  int count = 0;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; barrier.red.popc.aligned.u32 %0, %1, %2, p; }"
               : "=r"(count)
               : "n"(Name), "r"(threads), "r"(flag ? 1 : 0)
               : "memory");
  return count;
}

/// The barrier behind `cuda::barrier`, for any number of threads. It lives in shared memory.
struct counting_barrier {
  cuda::std::uint64_t state;

  COOP_DEVICE void open(int threads) { __mbarrier_init(&state, threads); }
  COOP_DEVICE void close() { __mbarrier_inval(&state); }
  COOP_DEVICE cuda::std::uint64_t arrive() { return __mbarrier_arrive(&state); }

  COOP_DEVICE void wait(cuda::std::uint64_t arrival) {
#if __CUDA_ARCH__ >= 900
    constexpr unsigned longest_sleep_ns = 1'000'000;
    while (!__mbarrier_try_wait(&state, arrival, longest_sleep_ns)) {
    }
#else
    while (!__mbarrier_test_wait(&state, arrival)) {
    }
    // Before sm_80 the test is a plain volatile read.
    fence_in_block();
#endif
  }
};

/// Spins until another thread has made `holds()` true.
template <class Condition>
COOP_DEVICE void wait_until(Condition holds) {
  while (!holds()) {
  }
}

/// A number that tells this launch from the others that may be running.
COOP_DEVICE cuda::std::uint64_t launch_number() {
  cuda::std::uint64_t number = 0;
  asm("mov.u64 %0, %%gridid;" : "=l"(number));
  return number;
}

#if __CUDA_ARCH__ >= 900

COOP_DEVICE int rank_in_cluster() {
  int rank = 0;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

COOP_DEVICE int blocks_in_cluster() {
  int blocks = 0;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  return blocks;
}

/// This cluster's rank in the grid.
COOP_DEVICE cuda::std::int64_t cluster_rank() {
  unsigned index[3]{};
  unsigned extent[2]{};
  asm("mov.u32 %0, %%clusterid.x; mov.u32 %1, %%clusterid.y; mov.u32 %2, %%clusterid.z;"
      "mov.u32 %3, %%nclusterid.x; mov.u32 %4, %%nclusterid.y;"
      : "=r"(index[0]), "=r"(index[1]), "=r"(index[2]), "=r"(extent[0]), "=r"(extent[1]));
  return index[0] + (cuda::std::int64_t{extent[0]} * (index[1] + (extent[1] * index[2])));
}

template <bool Aligned>
COOP_DEVICE void sync_cluster() {
  if constexpr (Aligned) {
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
  } else {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  }
}

/// The place that corresponds to `own` in the shared memory of the block at `rank` in this cluster.
COOP_DEVICE void* in_cluster_block(void* own, int rank) {
  void* mapped = nullptr;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(own), "r"(rank));
  return mapped;
}

COOP_DEVICE void let_next_kernel_start() { asm volatile("griddepcontrol.launch_dependents;"); }

/// Waits until the kernel that this one overlaps has ended, and its writes can be seen.
COOP_DEVICE void await_previous_kernel() { asm volatile("griddepcontrol.wait;" ::: "memory"); }

#else

// Before sm_90, kernels do not overlap, and each block is a cluster of its own.
COOP_DEVICE void let_next_kernel_start() {}
COOP_DEVICE void await_previous_kernel() {}
COOP_DEVICE int rank_in_cluster() { return 0; }
COOP_DEVICE int blocks_in_cluster() { return 1; }
COOP_DEVICE cuda::std::int64_t cluster_rank() { return rank_in_grid(); }
template <bool Aligned>
COOP_DEVICE void sync_cluster() {
  sync_block_unaligned();
}
COOP_DEVICE void* in_cluster_block(void* own, int /*rank*/) { return own; }

#endif

}  // namespace coop::hardware
#endif
