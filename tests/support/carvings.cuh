// Ways to carve a launch into groups. Each makes the calling thread's group on the device and, sharing nothing with
// coop, lists the threads of every group on the host. Run-time sizes and labels follow from a seed.
#pragma once

#include <map>
#include <numeric>
#include <vector>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

namespace test {

/// A group's threads, by their ranks in the grid.
using roster = std::vector<int>;
using siblings = std::vector<roster>;

/// A number from 0 to `limit - 1`.
__host__ __device__ inline int pick(unsigned seed, unsigned salt, int limit) {
  unsigned mixed = ((seed * 977U) + salt + 1) * 0x9E3779B1U;
  mixed = (mixed ^ (mixed >> 15U)) * 0x85EBCA6BU;
  return static_cast<int>((mixed >> 8U) % limit);
}

inline siblings runs_of(const roster& parent, const std::vector<int>& sizes, int unit) {
  siblings runs;
  auto first = parent.begin();
  for (const int size : sizes) {
    if (size > 0) runs.emplace_back(first, first + (size * unit));
    first += size * unit;
  }
  return runs;
}

inline siblings equal_runs(const roster& parent, int size, int unit = 1) {
  return runs_of(parent, std::vector(parent.size() / unit / size, size), unit);
}

// Mappings: `make` gives coop's, and `split` does the same to a roster.

template <int Size, coop::coverage Coverage = coop::coverage::exhaustive>
struct by {
  __device__ static coop::group_by<Size, Coverage> make(unsigned /*seed*/) { return {}; }
  static siblings split(const roster& parent, unsigned /*seed*/, int unit) { return equal_runs(parent, Size, unit); }
};

template <int Size>
using by_leaving = by<Size, coop::non_exhaustive>;

template <int Most>
struct by_up_to {
  __device__ static auto make(unsigned seed) {
    return coop::group_by{1 + pick(seed, Most, Most), coop::non_exhaustive};
  }
  static siblings split(const roster& parent, unsigned seed, int unit) {
    return equal_runs(parent, 1 + pick(seed, Most, Most), unit);
  }
};

template <int... Sizes>
struct as {
  __device__ static coop::group_as<Sizes...> make(unsigned /*seed*/) { return {}; }
  static siblings split(const roster& parent, unsigned /*seed*/, int unit) { return runs_of(parent, {Sizes...}, unit); }
};

template <int Total>
struct as_three {
  __host__ __device__ static int size(unsigned seed, int index) {
    const auto drawn = [=](int which) { return 1 + pick(seed, which, (Total - 1) / 2); };
    return index < 2 ? drawn(index) : Total - drawn(0) - drawn(1);
  }
  __device__ static auto make(unsigned seed) { return coop::group_as{size(seed, 0), size(seed, 1), size(seed, 2)}; }
  static siblings split(const roster& parent, unsigned seed, int unit) {
    return runs_of(parent, {size(seed, 0), size(seed, 1), size(seed, 2)}, unit);
  }
};

template <int Size>
struct first {
  __device__ static coop::take<Size> make(unsigned /*seed*/) { return {}; }
  static siblings split(const roster& parent, unsigned /*seed*/, int unit) { return runs_of(parent, {Size}, unit); }
};

template <int Most>
struct first_up_to {
  __device__ static auto make(unsigned seed) { return coop::take{pick(seed, 7, Most + 1)}; }
  static siblings split(const roster& parent, unsigned seed, int unit) {
    return runs_of(parent, {pick(seed, 7, Most + 1)}, unit);
  }
};

template <int Labels>
struct labeled {
  /// The labels differ only in their high words.
  struct of_rank {
    unsigned seed;
    __host__ __device__ long long operator()(int rank) const { return (1LL << 40) * pick(seed, rank, Labels); }
  };

  __device__ static auto make(unsigned seed) {
    if constexpr (Labels == 2) {
      return coop::binary_partition{of_rank{seed}};
    } else {
      return coop::labeled_partition{of_rank{seed}};
    }
  }

  static siblings split(const roster& parent, unsigned seed, int /*unit*/) {
    std::map<long long, std::size_t> index_of;
    siblings parts;
    for (int rank = 0; rank < std::ssize(parent); ++rank) {
      const auto [found, is_new] = index_of.emplace(of_rank{seed}(rank), parts.size());
      if (is_new) parts.emplace_back();
      parts[found->second].push_back(parent[rank]);
    }
    return parts;
  }
};

template <class First, class Second>
struct then {
  __device__ static auto make(unsigned seed) { return First::make(seed) | Second::make(seed); }
  static siblings split(const roster& parent, unsigned seed, int unit) {
    siblings parts;
    for (const roster& outer : First::split(parent, seed, unit)) {
      for (const roster& inner : Second::split(outer, seed, unit)) parts.push_back(inner);
    }
    std::ranges::sort(parts);
    return parts;
  }
};

// Carvings: `with` passes the calling thread's group to a function, and `families` lists all sets of siblings.

template <int BlockThreads, int Blocks, unsigned ClusterBlocks = 1, bool Cooperative = false>
struct launch_of {
  static constexpr int block_threads = BlockThreads;
  static constexpr int blocks = Blocks;
  static constexpr coop::testing::launch_options options{0, ClusterBlocks, Cooperative};

  /// Runs of `size` threads, which are siblings within runs of `parent_size`.
  static std::vector<siblings> levels(int size, int parent_size = BlockThreads * Blocks) {
    roster all(std::size_t{BlockThreads} * Blocks);
    std::ranges::iota(all, 0);
    std::vector<siblings> families;
    for (const roster& parent : equal_runs(all, parent_size)) families.push_back(equal_runs(parent, size));
    return families;
  }
};

template <int Threads>
struct whole_block : launch_of<Threads, 3> {
  template <class Use>
  __device__ static void with(unsigned /*seed*/, Use use) {
    use(coop::this_block<Threads>{});
  }
  static std::vector<siblings> families(unsigned /*seed*/) { return whole_block::levels(Threads); }
};

/// `Group` is made without its block.
template <class Group>
struct blockless : launch_of<64, 2> {
  template <class Use>
  __device__ static void with(unsigned /*seed*/, Use use) {
    use(Group{});
  }
  static std::vector<siblings> families(unsigned /*seed*/) { return levels(Group::size(), 64); }
};

struct whole_warp : launch_of<64, 2> {
  template <class Use>
  __device__ static void with(unsigned /*seed*/, Use use) {
    use(coop::this_warp{coop::this_block<64>{}});
  }
  static std::vector<siblings> families(unsigned /*seed*/) { return levels(32, 64); }
};

template <int Threads, int Blocks, int Named = coop::dynamic_size>
struct whole_cluster : launch_of<Threads, 2 * Blocks, Blocks> {
  template <class Use>
  __device__ static void with(unsigned /*seed*/, Use use) {
    use(coop::this_cluster<Threads, Named>{coop::this_block<Threads>{}});
  }
  static std::vector<siblings> families(unsigned /*seed*/) { return whole_cluster::levels(Threads * Blocks); }
};

template <int Threads, int Blocks>
struct whole_grid : launch_of<Threads, Blocks, 1, true> {
  template <class Use>
  __device__ static void with(unsigned /*seed*/, Use use) {
    use(coop::this_grid{coop::this_block<Threads>{}});
  }
  static std::vector<siblings> families(unsigned /*seed*/) { return whole_grid::levels(Threads * Blocks); }
};

template <class Parent, class Mapping, coop::unit Unit = coop::unit::thread, class Sync = coop::cheapest_sync>
struct split : Parent {
  template <class Use>
  __device__ static void with(unsigned seed, Use use) {
    Parent::with(
        seed, [&](const auto& parent) { use(coop::group{parent, Mapping::make(seed), coop::unit_t<Unit>{}, Sync{}}); });
  }

  static std::vector<siblings> families(unsigned seed) {
    constexpr int unit = Unit == coop::unit::thread ? 1 : Unit == coop::unit::warp ? 32 : Parent::block_threads;
    std::vector<siblings> made;
    for (const siblings& family : Parent::families(seed)) {
      for (const roster& parent : family) made.push_back(Mapping::split(parent, seed, unit));
    }
    return made;
  }
};

/// A view of a view.
template <class Parent>
struct viewed : Parent {
  template <class Use>
  __device__ static void with(unsigned seed, Use use) {
    Parent::with(seed, [&](const auto& parent) { use(coop::group_view{coop::group_view{parent}, coop::in_threads}); });
  }
};

// One carving for each kind of team and barrier, for the operations to run on.
using eight_lanes = split<whole_warp, by<8>>;
using five_lanes = split<whole_warp, by_leaving<5>>;
using scattered_lanes = split<whole_warp, labeled<3>>;
using warp_pairs = split<whole_block<192>, by<2>, coop::unit::warp>;
using warp_triples = viewed<split<whole_block<224>, by_leaving<3>, coop::unit::warp>>;
using any_warps = split<whole_block<160>, as_three<5>, coop::unit::warp>;
using any_threads = split<whole_block<150>, by_up_to<90>>;
using cluster_of_three = whole_cluster<40, 3>;
using some_cluster_blocks = split<whole_cluster<64, 5>, as_three<5>, coop::unit::block>;
using grid_of_many = whole_grid<7, 19>;
using some_grid_blocks = split<whole_grid<64, 5>, by_up_to<3>, coop::unit::block>;

// NOLINTBEGIN(bugprone-macro-parentheses): Catch2 takes a bare list of types
#if defined(TEST_UNRUN)
// Where the tests are compiled but cannot run, one team within a warp and one beyond a block reach nearly all code.
#define TEST_SORTING_CARVINGS scattered_lanes, some_cluster_blocks
#define TEST_CARVINGS scattered_lanes, some_grid_blocks
#else
#define TEST_SORTING_CARVINGS                                                                             \
  blockless<coop::this_thread>, eight_lanes, scattered_lanes, whole_block<70>, warp_triples, any_threads, \
      some_cluster_blocks
#define TEST_CARVINGS                                                                                        \
  blockless<coop::this_thread>, blockless<coop::this_warp<>>, eight_lanes, five_lanes, scattered_lanes,      \
      whole_block<128>, whole_block<70>, warp_pairs, warp_triples, any_warps, any_threads, cluster_of_three, \
      some_cluster_blocks, grid_of_many, some_grid_blocks
#endif
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace test
