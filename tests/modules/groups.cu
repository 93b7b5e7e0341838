// The laws of groups, and the small collectives on each kind: any_of, load and store.
#include <catch2/catch_template_test_macros.hpp>

#include "support/shapes.cuh"
#include "support/sorted.hpp"

using coop::testing::buffer;
using coop::testing::launch;
using namespace test;

namespace {

/// Each member passes its grid-wide rank to the next one, through memory.
template <class Shape>
__global__ void pass_ranks(int* mail, int* received) {
  const typename Shape::type group = Shape::make();
  static_assert(Shape::type::size() == Shape::threads && Shape::type::is_member());
  const int first = Shape::index() * group.size();
  mail[first + ((group.rank() + 1) % group.size())] = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  group.sync();
  received[first + group.rank()] = mail[first + group.rank()];
}

template <int X, int Y, int Z>
__global__ void sort_in_shaped_block(int* out) {
  const coop::this_block<X, Y, Z> block;
  const coop::group eight{coop::this_warp{block}, coop::group_by<8>{}};
  const auto linear = static_cast<int>(threadIdx.x + (X * (threadIdx.y + (Y * threadIdx.z))));
  const int mirrored = coop::merge_sort_keys(block, linear, coop::descending);
  out[block.rank()] = coop::merge_sort_keys(eight, mirrored);
}

enum answer : int { none = -1, no = 0, yes = 1 };

template <class Shape>
__global__ void vote(const bool* flags, int* answers) {
  const typename Shape::type group = Shape::make();
  const unsigned thread = (blockIdx.x * blockDim.x) + threadIdx.x;
  // Every third group stays away, so that its siblings vote in a divergent branch.
  if (Shape::index() % 3 == 2) return;
  const bool own[2] = {flags[2 * thread], flags[(2 * thread) + 1]};
  const auto plain = coop::any_of(group, own);
  answers[2 * thread] = plain ? static_cast<int>(*plain) : none;
  answers[(2 * thread) + 1] = static_cast<int>(coop::any_of(coop::broadcasted, group, own[0] || own[1]));
}

template <class Shape>
__global__ void copy_prefix(const short* from, int length, int* filled, int* zeroed, int* stored) {
  const typename Shape::type group = Shape::make();
  if (Shape::index() != 0) return;
  coop::store(group, filled, coop::load<3>(group, from, coop::valid_items(length, -5)));
  const auto items = coop::load<3>(group, from, coop::valid_items(length));
  coop::store(group, zeroed, items);
  coop::store(group, stored, items, coop::valid_items(length));
}

}  // namespace

TEMPLATE_TEST_CASE("ranks number a group's threads, and sync orders their memory", "", thread, lanes<4>, lone_warp,
                   warp, block<70>) {
  skip_without_gpu();
  constexpr int threads = 2 * TestType::block_threads;
  constexpr int size = TestType::threads;
  const buffer<int> mail{threads};
  const buffer<int> received{threads};
  launch(pass_ranks<TestType>, 2, TestType::block_threads, mail.data(), received.data());
  std::vector<int> expected(threads);
  for (int rank = 0; rank < threads; ++rank) expected[rank] = (rank / size * size) + ((rank + size - 1) % size);
  CHECK(received.to_host() == expected);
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

TEMPLATE_TEST_CASE("any_of answers on rank 0, or on every member", "", thread, lanes<2>, lanes<16>, lone_warp,
                   block<70>) {
  skip_without_gpu();
  constexpr int blocks = 16;
  constexpr int group_flags = 2 * TestType::threads;
  std::mt19937 random;
  std::vector<bool> flags(std::size_t{blocks} * TestType::block_threads * 2);
  std::vector<int> expected(flags.size(), 7);
  for (std::size_t first = 0; first < flags.size(); first += group_flags) {
    const bool any = random() % 2 == 0;
    flags[first + (random() % group_flags)] = any;
    if (first / group_flags % 3 == 2) continue;
    for (int index = 0; index < group_flags; ++index) {
      expected[first + index] = index % 2 == 0 && index > 0 ? none : any ? yes : no;
    }
  }
  const buffer<bool> device_flags{flags};
  const buffer<int> answers{std::vector(flags.size(), 7)};
  launch(vote<TestType>, blocks, TestType::block_threads, device_flags.data(), answers.data());
  CHECK(answers.to_host() == expected);
}

TEST_CASE("load and store take iterators, and no array that they would copy") {
  STATIC_CHECK(coop::tile_iterator<cuda::std::reverse_iterator<int*>>);
  STATIC_CHECK(!coop::tile_iterator<cuda::std::array<int, 32>>);
}

TEMPLATE_TEST_CASE("load and store touch only valid items", "", thread, lanes<8>, block<70>) {
  skip_without_gpu();
  constexpr int tile_items = 3 * TestType::threads;
  for (const int length : {0, 2, tile_items - 1, tile_items}) {
    std::vector<short> items(length);
    std::iota(items.begin(), items.end(), 1);
    const auto padded = [&](int fill) {
      std::vector<int> tile(items.begin(), items.end());
      tile.resize(tile_items, fill);
      return tile;
    };
    const buffer<short> from{items};
    const buffer<int> filled{tile_items};
    const buffer<int> zeroed{tile_items};
    const buffer<int> stored{std::vector(tile_items, 9)};
    launch(copy_prefix<TestType>, 1, TestType::block_threads, from.data(), length, filled.data(), zeroed.data(),
           stored.data());
    CHECK(filled.to_host() == padded(-5));
    CHECK(zeroed.to_host() == padded(0));
    CHECK(stored.to_host() == padded(9));
  }
}
