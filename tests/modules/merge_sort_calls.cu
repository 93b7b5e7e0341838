// What a kernel can do around a group sort: the forms of its data, sentinels, scratch, chains and broken comparators.
#include <numeric>

#include <catch2/catch_template_test_macros.hpp>

#include "support/shapes.cuh"
#include "support/sorted.hpp"

using coop::testing::buffer;
using coop::testing::launch;
using namespace test;

namespace {

std::vector<int> counting(int count) {
  std::vector<int> numbers(count);
  std::ranges::iota(numbers, 0);
  return numbers;
}

std::vector<int> shuffled(int count) {
  std::vector<int> numbers = counting(count);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937{});
  return numbers;
}

__global__ void sort_each_form(int* out) {
  const coop::this_warp warp;
  const int scalar = 31 - warp.rank();
  const int c_array[2] = {2 * scalar, (2 * scalar) + 1};
  cuda::std::array<int, 2> array{c_array[0], c_array[1]};

  out[warp.rank()] = coop::merge_sort_keys(warp, scalar);
  coop::store(warp, out + 32, coop::merge_sort_keys(warp, c_array));
  coop::store(
      warp, out + 96,
      coop::merge_sort_pairs(warp, array, std::array{c_array[0], c_array[1]}, coop::by(cuda::std::less<>{})).values);
  out[160 + warp.rank()] = array[0] == 2 * scalar && array[1] == (2 * scalar) + 1 ? warp.rank() : -1;
}

template <class Shape>
__global__ void sort_with_sentinel(int* keys, int length, int* strays) {
  const typename Shape::type group = Shape::make();
  int* tile = keys + (Shape::index() * Shape::threads * 2);
  const auto checking_less = [strays](int left, int right) {
    if (left < 0 || right < 0) atomicAdd(strays, 1);
    return left < right;
  };
  coop::store(
      group, tile,
      coop::merge_sort_keys(group, coop::load<2>(group, tile), coop::by(checking_less), coop::valid_items(length, 1)));
}

/// Sorts by the low digit and then, stably, by the high one. Only two right sorts make one.
template <class Group, class... Options>
__device__ void sort_by_digits(const Group& group, int* tile, Options&... options) {
  const auto keys = coop::load<4>(group, tile);
  coop::thread_data<int, 4> digits{};
  for (int index = 0; index < 4; ++index) digits[index] = keys[index] % 16;
  const auto by_low = coop::merge_sort_pairs(group, digits, keys, options...).values;
  for (int index = 0; index < 4; ++index) digits[index] = by_low[index] / 16;
  coop::store(group, tile, coop::merge_sort_pairs(group, digits, by_low, coop::stable, options...).values);
}

using block_type = coop::this_block<128>;
using four_ints = coop::thread_data<int, 4>;
using storage = coop::temp_storage_for<coop::merge_sort_pairs_problem<block_type, four_ints, four_ints, stable>,
                                       coop::merge_sort_pairs_problem<coop::this_warp<128>, four_ints, four_ints>>;

/// Sibling groups of two sizes sort in different branches, between two sorts of their whole block.
template <class... Options>
__device__ void sort_at_every_scope(int* keys, Options&... options) {
  const block_type block;
  const coop::this_warp warp{block};
  sort_by_digits(block, keys, options...);
  if (block.rank() / 32 % 2 == 0) {
    sort_by_digits(warp, keys + 512 + (block.rank() / 32 * 128), options...);
  } else if (block.rank() / 8 % 4 != 1) {
    sort_by_digits(coop::group{warp, coop::group_by<8>{}}, keys + 512 + (block.rank() / 8 * 32), options...);
  }
  sort_by_digits(block, keys + 1024, options...);
}

__global__ void with_automatic_scratch(int* keys) { sort_at_every_scope(keys); }

__global__ void with_given_scratch(int* keys, bool dynamic) {
  __shared__ storage declared;
  sort_at_every_scope(keys, dynamic ? coop::dynamic_shared<storage>() : declared);
}

/// Answers `answer` to everything, or else at random.
struct broken_less {
  int answer;
  __device__ bool operator()(int left, int right) const {
    return answer < 0 ? ((static_cast<unsigned>((left * 31) + right) * 0x9E3779B1U) >> 31U) != 0 : answer != 0;
  }
};

template <class Shape>
__global__ void sort_by_broken(int* keys, int* values, broken_less less) {
  const typename Shape::type group = Shape::make();
  const int first = Shape::index() * Shape::threads * 5;
  const auto sorted = coop::merge_sort_pairs(group, coop::load<5>(group, keys + first),
                                             coop::load<5>(group, values + first), coop::by(less), coop::stable);
  coop::store(group, keys + first, sorted.keys);
  coop::store(group, values + first, sorted.values);
}

template <class Shape>
__global__ void sort_part_by_broken(int* keys, broken_less less) {
  const typename Shape::type group = Shape::make();
  int* tile = keys + (Shape::index() * Shape::threads * 5);
  const auto valid = coop::valid_items(Shape::threads * 3);
  coop::store(group, tile, coop::merge_sort_keys(group, coop::load<5>(group, tile), coop::by(less), valid), valid);
}

}  // namespace

TEST_CASE("scalars and arrays sort, and stay as they were") {
  skip_without_gpu();
  const buffer<int> out{192};
  launch(sort_each_form, 1, 32, out.data());
  std::vector<int> expected;
  for (const int count : {32, 64, 64, 32}) std::ranges::copy(counting(count), std::back_inserter(expected));
  CHECK(out.to_host() == expected);
}

TEMPLATE_TEST_CASE("the comparator sees only valid keys, and the tail holds the sentinel", "", thread, lanes<8>,
                   block<96>) {
  skip_without_gpu();
  constexpr int tile_items = 2 * TestType::threads;
  for (const int length : {0, 1, (tile_items / 2) + 1, tile_items}) {
    std::vector<int> keys;
    std::vector<int> expected;
    for (int position = 0; position < 2 * TestType::block_threads; ++position) {
      const int in_tile = position % tile_items;
      keys.push_back(in_tile < length ? length - 1 - in_tile : -1);
      expected.push_back(in_tile < length ? in_tile : 1);
    }
    const buffer<int> device_keys{keys};
    const buffer<int> strays{std::vector{0}};
    launch(sort_with_sentinel<TestType>, 1, TestType::block_threads, device_keys.data(), length, strays.data());
    CHECK(device_keys.to_host() == expected);
    CHECK(strays.to_host()[0] == 0);
  }
}

TEST_CASE("chained sorts and sibling groups share scratch safely") {
  skip_without_gpu();
  const std::vector<int> keys = shuffled(1536);
  std::vector<int> expected = keys;
  const auto sort = [&](int first, int count) {
    std::sort(expected.begin() + first, expected.begin() + first + count);
  };
  sort(0, 512);
  sort(1024, 512);
  for (const int first : {512, 768}) {
    sort(first, 128);
    for (const int eight : {0, 2, 3}) sort(first + 128 + (32 * eight), 32);
  }

  for (int repeat = 0; repeat < 10; ++repeat) {
    const buffer<int> automatic{keys};
    const buffer<int> declared{keys};
    const buffer<int> dynamic{keys};
    launch(with_automatic_scratch, 1, 128, automatic.data());
    launch(with_given_scratch, 1, 128, declared.data(), false);
    launch(with_given_scratch, 1, 128, {.shared_bytes = sizeof(storage)}, dynamic.data(), true);
    REQUIRE(automatic.to_host() == expected);
    REQUIRE(declared.to_host() == expected);
    REQUIRE(dynamic.to_host() == expected);
  }
}

TEMPLATE_TEST_CASE("a broken comparator loses nothing in a group", "", lone_warp, lanes<8>, block<160>) {
  skip_without_gpu();
  const std::vector<int> keys = shuffled(5 * TestType::block_threads);
  for (const int answer : {-1, 0, 1}) {
    const buffer<int> device_keys{keys};
    const buffer<int> values{keys};
    launch(sort_by_broken<TestType>, 1, TestType::block_threads, device_keys.data(), values.data(),
           broken_less{answer});
    CHECK(std::ranges::is_permutation(device_keys.to_host(), keys));
    CHECK(values.to_host() == device_keys.to_host());

    launch(sort_part_by_broken<TestType>, 1, TestType::block_threads, device_keys.data(), broken_less{answer});
    CHECK(std::ranges::is_permutation(device_keys.to_host(), keys));
  }
}
