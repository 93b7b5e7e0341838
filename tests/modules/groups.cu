// The laws of groups and views, over generated shapes.
#include <catch2/generators/catch_generators_range.hpp>

#include "support/trial.cuh"

using coop::unit;
using coop::testing::buffer;
using coop::testing::launch;
using namespace test;

namespace {

struct answers {
  long long rank = -1;
  long long size = 0;
  long long sibling_rank = -1;
  long long sibling_count = 0;
  int received = -1;

  __host__ __device__ bool operator==(const answers&) const = default;
};

template <class Group>
__device__ answers ask(const Group& group) {
  if (!group.is_member()) return {group.rank(coop::in_threads), 0, group.sibling_rank()};
  return {group.rank(coop::in_threads), group.size(coop::in_threads), group.sibling_rank(), group.sibling_count()};
}

/// Each member passes a number on to the next, round after round, through memory. Non-members sync too.
template <class Carving>
__global__ void __launch_bounds__(Carving::block_threads)
    pass_round(unsigned seed, const int* next, int* mail, answers* given) {
  Carving::with(seed, [&](const auto& group) {
    const coop::group_view view{group};
    const int thread = thread_in_grid();
    answers own = ask(group);
    if (!(ask(view) == own) || view.rank() != group.rank() || view.size() != group.size()) return;
    own.received = group.is_member() ? thread : -1;
    for (int round = 0; round < 3; ++round) {
      if (group.is_member()) mail[next[thread]] = own.received;
      // Members may sync from different places, and through the group or its view.
      if (thread % 2 == 0) {
        group.sync();
      } else {
        view.sync();
      }
      if (group.is_member()) own.received = mail[thread];
      view.sync_aligned();
    }
    given[thread] = own;
  });
}

template <int X, int Y, int Z>
__global__ void sort_in_shaped_block(int* out) {
  const coop::this_block<X, Y, Z> block;
  const coop::group eight{coop::this_warp{block}, coop::group_by<8>{}};
  const auto linear = static_cast<int>(threadIdx.x + (X * (threadIdx.y + (Y * threadIdx.z))));
  const int mirrored = coop::merge_sort_keys(block, linear, coop::descending);
  out[block.rank()] = coop::merge_sort_keys(eight, mirrored);
}

/// Groups with barriers, made and ended many times, while others that overlap them stay alive.
__global__ void regroup(int* sums) {
  const coop::this_block<200> block;
  const coop::group halves{block, coop::group_by<100>{}};
  int sum = 0;
  for (int size = 20; size < 70; size += 7) {
    const coop::group runs{block, coop::group_by{size, coop::non_exhaustive}};
    const coop::group others{block, coop::group_by{size + 3, coop::non_exhaustive}};
    if (runs.is_member()) sum += coop::reduce(coop::broadcasted, runs, 1);
    if (others.is_member()) sum += coop::reduce(coop::broadcasted, others, 1000);
    sum += coop::reduce(coop::broadcasted, halves, 1'000'000);
  }
  sums[block.rank()] = sum;
}

/// Half the members leave a group's scope early, and the others wait for them while still in it.
__global__ void leave_early(int* sums) {
  const coop::this_block<96> block;
  const bool leaves = block.rank() % 2 == 1;
  {
    const coop::group half{block, coop::group_by<48>{}};
    sums[block.rank()] = coop::reduce(coop::broadcasted, half, 1);
    if (!leaves) block.sync();
  }
  if (leaves) block.sync();
}

__global__ void count_in_units(long long* out) {
  const coop::this_block<64> block;
  const coop::this_grid grid{block};
  const coop::group pairs{grid, coop::group_by<2>{}, coop::in_blocks};
  const coop::group_view warps{pairs, coop::in_warps};
  const coop::group warp{warps, coop::group_by<1>{}};
  const coop::group odd{warp, coop::binary_partition{threadIdx.x % 2 == 1}, coop::lane_mask_sync{}, coop::in_threads};
  static_assert(decltype(pairs)::size() == 2 && decltype(warps)::size() == 4 &&
                decltype(warps)::size(coop::unit_t<unit::thread>{}) == 128);
  if (grid.rank() != (3 * 64) + 39) return;
  const long long numbers[] = {grid.size(coop::in_warps),
                               grid.rank(coop::in_blocks),
                               pairs.rank(),
                               warps.rank(),
                               warp.sibling_rank(),
                               odd.rank()};
  coop::store(coop::this_thread{}, out, numbers);
}

using block_type = coop::this_block<256>;
template <class Mapping, unit Unit = unit::thread, class Parent = block_type>
using part = coop::group<Parent, Mapping, Unit>;
template <class Group>
constexpr coop::team_kind kind_of = Group::team_type::kind;

using wide = whole_block<300>;
using in_warp_chain = split<whole_warp, then<then<first<29>, labeled<2>>, by_up_to<4>>>;
using nested_runs = split<split<viewed<split<wide, by_up_to<200>>>, by_up_to<70>>, by_leaving<3>>;
using nested_partitions = split<split<split<whole_warp, labeled<2>>, labeled<5>>, by_leaving<2>>;
using chain = split<wide, then<as_three<300>, then<by_up_to<50>, first<1>>>>;
using listed = split<whole_block<128>, as<32, 64, 32>>;
using taken = split<wide, first_up_to<300>>;
using lanes_of_taken = split<split<wide, first<100>>, by_leaving<16>>;
using warp_tree = split<split<whole_block<512>, by<8>, unit::warp>, by<2>, unit::warp>;
using more_pairs_than_names = split<whole_block<1024>, by<64>>;
using named = split<whole_block<160>, as_three<5>, unit::warp, coop::named_barrier_sync<13>>;
using forced_barrier = split<whole_block<128>, by<64>, unit::thread, coop::barrier_sync>;
using level_of_cluster = split<whole_cluster<32, 2, 2>, by<32>, unit::thread, coop::level_sync>;
using threads_of_grid = split<whole_grid<96, 3>, by<48>>;
using nested_blocks = split<split<whole_cluster<32, 8, 8>, by<4>, unit::block>, as<1, 3>, unit::block>;
using nested_grid_blocks = split<split<whole_grid<3, 20>, first_up_to<20>, unit::block>, by_up_to<7>, unit::block>;

}  // namespace

TEMPLATE_TEST_CASE("ranks number a group's threads, a view answers as its group does, and sync orders their memory", "",
                   TEST_CARVINGS, in_warp_chain, nested_runs, nested_partitions, chain, listed, taken, lanes_of_taken,
                   warp_tree, more_pairs_than_names, named, forced_barrier, level_of_cluster, threads_of_grid,
                   nested_blocks, nested_grid_blocks) {
  skip_unless_it_runs<TestType>();
  const unsigned seed = GENERATE(range(0U, 8U));
  constexpr int threads = TestType::blocks * TestType::block_threads;
  std::vector<answers> expected(threads);
  std::vector<int> next(threads);
  for (const siblings& family : TestType::families(seed)) {
    for (int sibling = 0; sibling < std::ssize(family); ++sibling) {
      const roster& members = family[sibling];
      const auto size = std::ssize(members);
      for (int rank = 0; rank < size; ++rank) {
        expected[members[rank]] = {rank, size, sibling, std::ssize(family), members[(rank + (3 * (size - 1))) % size]};
        next[members[rank]] = members[(rank + 1) % size];
      }
    }
  }
  const buffer<int> device_next{next};
  const buffer<int> mail{threads};
  const buffer<answers> given{threads};
  launch(pass_round<TestType>, TestType::blocks, TestType::block_threads, TestType::options, seed, device_next.data(),
         mail.data(), given.data());
  const auto found = given.to_host();
  const auto wrong = std::ranges::mismatch(found, expected).in1 - found.begin();
  CAPTURE(seed);
  CHECK(wrong == threads);
}

TEST_CASE("blocks of two and three dimensions rank their threads along x first") {
  skip_without_gpu();
  std::vector<int> expected(96);
  for (int rank = 0; rank < 96; ++rank) expected[rank] = (95 - rank) ^ 7;
  const buffer<int> flat{96};
  const buffer<int> deep{96};
  launch(sort_in_shaped_block<12, 8, 1>, 1, dim3{12, 8}, flat.data());
  launch(sort_in_shaped_block<3, 4, 8>, 1, dim3{3, 4, 8}, deep.data());
  CHECK(flat.to_host() == expected);
  CHECK(deep.to_host() == expected);
}

TEST_CASE("barriers are torn down and claimed again while overlapping groups live") {
  skip_without_gpu();
  std::vector<int> expected(200);
  for (int size = 20; size < 70; size += 7) {
    for (int rank = 0; rank < 200; ++rank) {
      expected[rank] += 100'000'000 + (rank < 200 / size * size ? size : 0) +
                        (rank < 200 / (size + 3) * (size + 3) ? 1000 * (size + 3) : 0);
    }
  }
  const buffer<int> sums{200};
  launch(regroup, 1, 200, sums.data());
  CHECK(sums.to_host() == expected);
}

TEST_CASE("a member that leaves a group with a barrier does not wait for the others") {
  skip_without_gpu();
  const buffer<int> sums{96};
  launch(leave_early, 1, 96, sums.data());
  CHECK(sums.to_host() == std::vector(96, 48));
}

TEST_CASE("groups and views count in any unit, in a launch that is not cooperative") {
  skip_without_gpu();
  const buffer<long long> out{6};
  launch(count_in_units, 6, 64, out.data());
  CHECK(out.to_host() == std::vector<long long>{12, 3, 1, 3, 3, 3});
}

TEST_CASE("a group gets the cheapest team that is right for it") {
  using coop::team_kind;
  STATIC_CHECK(kind_of<part<coop::group_by<8>>> == team_kind::lanes);
  STATIC_CHECK(kind_of<part<coop::take<5>>> == team_kind::masked_lanes);
  STATIC_CHECK(kind_of<part<coop::group_by<5, coop::non_exhaustive>>> == team_kind::threads);
  STATIC_CHECK(kind_of<part<coop::composed_mapping<coop::group_by<32>, coop::group_as<7, 25>>>> ==
               team_kind::masked_lanes);
  STATIC_CHECK(kind_of<part<coop::group_by<2>, unit::warp>> == team_kind::warps);
  STATIC_CHECK(kind_of<part<coop::group_by<8>, unit::warp>> == team_kind::block);
  STATIC_CHECK(kind_of<part<coop::group_by<1>, unit::block, coop::this_grid<256>>> == team_kind::block);
  STATIC_CHECK(kind_of<part<coop::group_by<512>, unit::thread, coop::this_cluster<256>>> == team_kind::cluster);
}

TEST_CASE("only a group that owns a barrier cannot be copied, or viewed as a temporary") {
  using owner = part<coop::group_by<3, coop::non_exhaustive>, unit::warp>;
  using pair = part<coop::group_by<2>, unit::warp>;
  STATIC_CHECK(!std::is_copy_constructible_v<owner> && !std::is_move_constructible_v<owner>);
  STATIC_CHECK(std::is_trivially_copyable_v<pair> && std::is_trivially_copyable_v<coop::group_view<owner>>);
  STATIC_CHECK(std::is_constructible_v<coop::group_view<owner>, const owner&>);
  STATIC_CHECK(!std::is_constructible_v<coop::group_view<owner>, owner>);
  STATIC_CHECK(std::is_constructible_v<coop::group_view<pair>, pair>);
}
