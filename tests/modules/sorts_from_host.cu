// Merge sort and radix sort from the host: their results on every road, and the ranges that they take.
#include <iterator>
#include <ranges>

#include "support/host_sort.hpp"

using coop::testing::buffer;
using namespace test;

namespace {

struct point {
  float x;
  std::int16_t y;
};

/// Boost.PFR cannot see into this, and no tile can hold it.
struct alignas(32) named {
  unsigned number : 20;
  char name[12];
};

struct by_number {
  __device__ bool operator()(const named& left, const named& right) const { return left.number < right.number; }
};

struct colour {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
};

enum class fault : unsigned char { random, always_true, always_false };

struct broken_less {
  fault kind;

  __device__ bool operator()(const blob<32>& left, const blob<32>& right) const {
    return kind == fault::random ? (((left.words[1] * 31) + right.words[1]) * 0x9E3779B1U) >> 31U != 0
                                 : kind == fault::always_true;
  }
};

}  // namespace

TEST_CASE("the GPU sorts under its default policies") {
  check_host_sort<merge_sort, unsigned>(8192);
  check_host_patterns<radix_sort, float>(9000);
  check_host_patterns<radix_sort, std::int64_t, int, descending>(7000);
  check_host_sort<merge_sort, unsigned, blob<16>, opaque, stable>(4096);
}

TEST_CASE("clumps of every size sort among evenly spread keys") {
  skip_without_gpu();
  std::mt19937_64 random;
  for (const int clump : {9, 10, 12, 17, 26, 50, 70}) {
    auto input = make_keys<unsigned>(pattern::uniform, 20'000, random);
    for (int index = 0; index < 30 * clump; ++index) input[index] = (index / clump * 0x08421000U) + (random() % 100);
    std::ranges::shuffle(input, random);
    check_host_sort_of<merge_sort, coop::no_value>(input, clump);
  }
}

TEST_CASE("the GPU partitions again and again, and merges what overflows") {
  check_host_sort<merge_sort, reading, coop::no_value, descending, small_tiles<>>(small_tile);
  check_host_patterns<merge_sort, reading, coop::no_value, descending, small_tiles<>>(1500);
  check_host_patterns<radix_sort, float, coop::indices_t, descending, small_tiles<>>(1500);
}

TEST_CASE("the GPU merges any number of runs") {
  using only_merges = coop::use_t<coop::builtin::with<coop::providers::multiway_merge<>>>;
  check_host_sort<merge_sort, short, coop::no_value, opaque, stable, small_tiles<2>>(small_tile);
  check_host_sort<merge_sort, float, int, stable, only_merges, small_tiles<8>>(small_tile);
}

TEST_CASE("the GPU sorts short keys by digits") {
  check_host_sort<radix_sort, bool, int, small_tiles<>>(256);
  check_host_sort<merge_sort, __half, coop::no_value, stable, descending>(4096);
}

TEST_CASE("the GPU sorts by ranges of bits") {
  check_host_bits<reading, descending, small_tiles<>>(
      700, {{0, 0}, {104, 104}, {96, 104}, {87, 99}, {95, 96}, {0, 3}, {50, 100}, {0, 104}});
  const buffer<reading> keys{3};
  CHECK_THROWS_AS(coop::radix_sort_pairs(coop::device{}, keys, coop::indices, keys, buffer<int>{3}, coop::bits(9, 105),
                                         coop::descending, small_tiles<>{}),
                  coop::error);
}

TEST_CASE("a small aggregate is ordered field by field") {
  skip_without_gpu();
  const buffer<point> keys{std::vector<point>{{-NAN, 1}, {0.0F, 2}, {-0.0F, -3}, {-1.0F, 9}, {NAN, 0}}};
  coop::merge_sort_keys(coop::device{}, keys, keys, small_tiles<>{});
  CHECK(std::ranges::equal(keys.to_host(), std::vector{9, -3, 2, 0, 1}, {}, &point::y));
}

TEST_CASE("a comparator serves a key of any layout") {
  skip_without_gpu();
  const buffer<named> keys{std::vector<named>{{3, "three"}, {1, "one"}, {2, "two"}}};
  coop::merge_sort_keys(coop::device{}, keys, keys, coop::by(by_number{}), small_tiles<>{});
  const auto sorted = keys.to_host();
  CHECK(std::string{sorted[0].name} + sorted[1].name + sorted[2].name == "onetwothree");
}

TEST_CASE("the GPU sorts large items") {
  check_host_sort<merge_sort, blob<1024>, coop::indices_t, stable, small_tiles<>>(small_tile);
  check_host_sort<radix_sort, short, blob<384>, small_tiles<>>(small_tile);
}

TEST_CASE("a count on the GPU limits what is read and written") {
  skip_without_gpu();
  std::mt19937_64 random;
  const auto check = [&]<class Key, class Value, class Count>(std::type_identity<Key>, Value fill, Count count,
                                                              auto... options) {
    CAPTURE(count);
    auto input = make_keys<Key>(pattern::uniform, 1000, random);
    const buffer<Key> keys{input};
    const buffer<Value> values{make_values<Value>(1000)};
    const buffer<Value> values_out{std::vector(1000, fill)};
    const buffer<Count> stored{std::vector{count}};
    coop::radix_sort_pairs(coop::device{}, keys, values, keys, values_out, coop::valid_items(stored.data()), options...,
                           small_tiles<>{});
    const auto found = values_out.to_host();
    const auto tail = std::views::drop(count);
    CHECK(std::ranges::equal(keys.to_host() | tail, input | tail, {}, bytes_of<Key>, bytes_of<Key>));
    CHECK(std::ranges::all_of(found | tail, [&](const Value& each) { return bytes_of(each) == bytes_of(fill); }));
    input.resize(count);
    CHECK(fault_in_sort<stable, decltype(options)...>(input, keys.to_host(), found) == "");
  };
  for (const int count : {0, 1, 129, 777, 1000}) {
    check(std::type_identity<float>{}, std::int64_t{-1}, count, coop::descending);
    check(std::type_identity<bool>{}, -1, static_cast<unsigned>(count));
    check(std::type_identity<short>{}, blob<384>{9}, std::size_t(count));
  }
}

TEST_CASE("iterators serve as inputs and outputs, even over the same memory") {
  skip_without_gpu();
  std::mt19937_64 random;
  const auto check = [&]<class Key, class Value>(std::type_identity<Key>, std::type_identity<Value>, auto... options) {
    for (const std::size_t count : {100, 700}) {
      const auto input = make_keys<Key>(pattern::few_distinct, count, random);
      const buffer<Key> keys{std::vector(input.rbegin(), input.rend())};
      const buffer<Value> values{make_values<Value>(count)};
      const coop::counted backwards{cuda::std::reverse_iterator{keys.end()}, count};
      coop::radix_sort_pairs(coop::device{}, backwards, values, backwards, values, options..., small_tiles<>{});
      const auto sorted = keys.to_host();
      CHECK(fault_in_sort<stable, decltype(options)...>(input, std::vector(sorted.rbegin(), sorted.rend()),
                                                        values.to_host()) == "");
    }
  };
  check(std::type_identity<float>{}, std::type_identity<std::int64_t>{}, coop::descending);
  check(std::type_identity<short>{}, std::type_identity<unsigned>{});
  check(std::type_identity<short>{}, std::type_identity<blob<384>>{});
}

TEST_CASE("an output can be discarded, or longer than the input") {
  skip_without_gpu();
  const buffer<float> keys{std::vector{0.0F, -0.0F, 0.0F, -1.0F}};
  const buffer<std::int64_t> order{std::vector<std::int64_t>(5, 9)};
  coop::radix_sort_pairs(coop::device{}, keys, coop::indices, coop::discard, order, coop::descending, small_tiles<>{});
  CHECK(order.to_host() == std::vector<std::int64_t>{0, 1, 2, 3, 9});
  CHECK(keys.to_host()[3] == -1.0F);

  const buffer<unsigned> numbers{std::vector{3U, 1U, 2U}};
  coop::merge_sort_pairs(coop::device{}, numbers, coop::counted(order.data(), 3), numbers, coop::discard);
  CHECK(numbers.to_host() == std::vector{1U, 2U, 3U});
}

TEST_CASE("a broken comparator loses nothing on the GPU") {
  skip_without_gpu();
  const auto input = make_values<blob<32>>(3000);
  for (const fault kind : {fault::random, fault::always_true, fault::always_false}) {
    const buffer<blob<32>> keys{input};
    coop::merge_sort_keys(coop::device{}, keys, keys, coop::by(broken_less{kind}), small_tiles<>{});
    auto result = keys.to_host();
    std::ranges::sort(result, std::less{});
    CHECK(std::ranges::equal(result, input, {}, bytes_of<blob<32>>, bytes_of<blob<32>>));
  }
}

TEST_CASE("scratch stays within 1.3 times the data, beyond 4 MiB") {
  skip_without_gpu();
  const auto check = [&]<class Key>(const buffer<Key>& some, auto... options) {
    for (std::size_t count = 1000; count * sizeof(Key) < std::size_t{1} << 36U; count += count / 7) {
      const coop::counted keys{some.data(), count};
      std::size_t bytes = 0;
      coop::merge_sort_keys(coop::device{}, keys, keys, options..., coop::scratch_size(bytes));
      CAPTURE(count, sizeof(Key));
      REQUIRE(bytes <= (count * sizeof(Key) * 13 / 10) + (4U << 20U));
    }
  };
  check(buffer<unsigned>{1});
  check(buffer<__half>{1}, coop::stable, coop::descending);
  check(buffer<colour>{1});
}
