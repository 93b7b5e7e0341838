// Running one body on every group of a carving, each on a tile of its own.
#pragma once

#include <catch2/catch_template_test_macros.hpp>

#include "carvings.cuh"
#include "sorted.hpp"

namespace test {

/// A group's items in the arrays of a trial.
struct tile {
  int first;
  int size;
  int valid;
  bool is_used;  ///< Some groups stay away, so that their siblings run in a divergent branch.
};

__device__ inline int thread_in_grid() { return static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); }

template <class Carving, class Body>
__global__ void __launch_bounds__(Carving::block_threads) run_on_groups(unsigned seed, const tile* tiles, Body body) {
  Carving::with(seed, [&](const auto& group) {
    const tile own = tiles[thread_in_grid()];
    if (own.is_used) body(coop::group_view{group, coop::in_threads}, own);
  });
}

template <class Carving>
void skip_unless_it_runs() {
  skip_without_gpu();
#if defined(COOP_EMULATOR)
  const int major = COOP_EMULATOR / 10;
#else
  int major = 0;
  coop::hardware::check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0), "query the GPU");
#endif
  if (Carving::options.cluster_blocks > 1 && major < 9) SKIP("clusters need sm_90");
}

template <class Carving, int Items>
class trial {
 public:
  std::mt19937_64 random;
  std::vector<tile> tiles;  ///< Of the groups that take part.
  int items = 0;            ///< The length of arrays that hold all tiles.

  explicit trial(unsigned seed) : random{seed}, seed_{seed} {
    for (const siblings& family : Carving::families(seed)) {
      for (const roster& threads : family) {
        if (random() % 5 == 0 && !tiles.empty()) continue;
        const int size = static_cast<int>(threads.size()) * Items;
        const int edges[] = {0, 1, size - 1, size, size / 2};
        const int valid = random() % 2 == 0 ? edges[random() % 5] : static_cast<int>(random() % (size + 1));
        // Tiles start at every alignment, and often at the best.
        const int first = ((items + 15) / 16 * 16) + static_cast<int>(random() % 2 * (random() % 16));
        tiles.push_back({first, size, valid, true});
        for (const int thread : threads) of_thread_[thread] = tiles.back();
        items = first + size;
      }
    }
  }

  template <class Make>
  auto fill(Make make) {
    std::vector<decltype(make(0))> made;
    made.reserve(items);
    for (int index = 0; index < items; ++index) made.push_back(make(index));
    return made;
  }

  template <class Body>
  void run(const Body& body) const {
    const coop::testing::buffer<tile> device_tiles{of_thread_};
    coop::testing::launch(run_on_groups<Carving, Body>, Carving::blocks, Carving::block_threads, Carving::options,
                          seed_, device_tiles.data(), body);
  }

 private:
  unsigned seed_;
  std::vector<tile> of_thread_ = std::vector<tile>(std::size_t{Carving::blocks} * Carving::block_threads);
};

/// Calls `check(trial)` for several seeds.
template <class Carving, int Items, class Check>
void for_trials(Check check) {
  skip_unless_it_runs<Carving>();
  for (unsigned seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    trial<Carving, Items> made{seed};
    check(made);
  }
}

template <class T>
std::vector<T> slice(const std::vector<T>& items, int first, int count) {
  return {items.begin() + first, items.begin() + first + count};
}

}  // namespace test
