// The kinds of group that the tests run on. Each tells its size and its block's, and makes the calling thread's group.
#pragma once

#include <coop/coop.cuh>

namespace test {

template <int Threads, int BlockThreads>
struct sizes {
  static constexpr int threads = Threads;
  static constexpr int block_threads = BlockThreads;

  /// The calling thread's group's rank in the grid.
  __device__ static int index() { return static_cast<int>(((blockIdx.x * BlockThreads) + threadIdx.x) / Threads); }
};

struct thread : sizes<1, 32> {
  using type = coop::this_thread;
  __device__ static type make() { return {}; }
};

/// A warp that does not know its block, and so has no shared memory.
struct lone_warp : sizes<32, 64> {
  using type = coop::this_warp<>;
  __device__ static type make() { return {}; }
};

struct warp : sizes<32, 64> {
  using type = coop::this_warp<64>;
  __device__ static type make() { return type{coop::this_block<64>{}}; }
};

template <int Threads>
struct lanes : sizes<Threads, 64> {
  using type = coop::group<warp::type, coop::group_by<Threads>>;
  __device__ static type make() { return {warp::make(), {}}; }
};

template <int Threads>
struct block : sizes<Threads, Threads> {
  using type = coop::this_block<Threads>;
  __device__ static type make() { return {}; }
};

}  // namespace test
