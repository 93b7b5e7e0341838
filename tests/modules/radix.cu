// radix_rank and radix sort, against std::stable_sort on strings of bits.
#include "support/key_bits.hpp"
#include "support/keyed_trial.cuh"

using coop::indices_t;
using coop::no_value;
using coop::testing::buffer;
using namespace test;

namespace {

using striped = coop::method_t<coop::transfer_method::striped>;
using any_bits = coop::bits_t<>;
template <int Begin, int End>
using fixed_bits = coop::bits_t<coop::fixed_bit_range<Begin, End>>;

/// More bits than any integer has.
struct long_key {
  reading first;
  double second;
  bool third;
};

template <class... Options>
std::vector<int> order_of(const std::vector<std::string>& ranges) {
  return positions_in_order(static_cast<int>(ranges.size()), [&](int left, int right) {
    return expected_less<Options...>(ranges[left], ranges[right]);
  });
}

template <int Bits, int Items, class Key, class... Options>
struct rank_own_tile {
  const Key* keys;
  int begin;
  int* ranks;
  int* counts;  ///< And behind them the prefixes, for each tile from `2^(Bits + 1) * first` on.

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    int* own_counts = counts + (own.first << (Bits + 1));
    int* own_prefixes = own_counts + (1 << Bits);
    const auto own_keys = coop::load<Items>(group, keys + own.first, coop::direct);
    // The first call shows that the second does not mind scratch that is still in use.
    const auto plain = coop::radix_rank<Bits>(group, own_keys, coop::fixed<0>, make_option<Options>(own.size)...);
    auto found = coop::radix_rank<Bits>(group, own_keys, begin, make_option<Options>(own.valid)...,
                                        coop::digit_counts(own_counts), coop::digit_prefixes(own_prefixes));
    if (own_counts[(1 << Bits) - 1] < 0 || plain[0] < 0) found[0] = -1;
    coop::store(group, ranks + own.first, found, coop::direct);
  }
};

/// What is wrong with the ranks of a tile whose valid items have `digits`. Empty if nothing.
template <class... Options>
std::string fault_in_ranks(const std::vector<std::string>& digits, const std::vector<int>& ranks,
                           const std::vector<int>& numbers) {
  const std::vector<int> order = order_of<Options...>(digits);
  std::vector<int> holder(ranks.size(), -1);
  for (int position = 0; position < std::ssize(ranks); ++position) {
    const int rank = ranks[position];
    if (rank < 0 || rank >= std::ssize(ranks) || std::exchange(holder[rank], position) != -1)
      return "not a permutation";
    if (position >= std::ssize(digits) && rank != position) return "an invalid item moved";
  }
  for (int rank = 0; rank < std::ssize(digits); ++rank) {
    if (digits[holder[rank]] != digits[order[rank]]) return "wrong digit at " + std::to_string(rank);
    if (!has<unordered, Options...> && holder[rank] != order[rank]) return "equal digits changed order";
  }
  const auto radix = std::ssize(numbers) / 2;
  std::vector<int> expected(numbers.size());
  for (const std::string& digit : digits) ++expected[std::stoi(digit, nullptr, 2)];
  if constexpr (has<descending, Options...>) {
    std::exclusive_scan(expected.rbegin() + radix, expected.rend(), expected.rbegin(), 0);
  } else {
    std::exclusive_scan(expected.begin(), expected.begin() + radix, expected.begin() + radix, 0);
  }
  return numbers == expected ? "" : "wrong counts or prefixes";
}

template <class Carving, int Items, int Bits, class Key = unsigned, class... Options>
void check_ranks() {
  INFO(__PRETTY_FUNCTION__);
  for_trials<Carving, Items>([](auto& trial) {
    const auto keys = keys_for<Key>(trial);
    const int begin = static_cast<int>(trial.random() % (bit_count<Key> - Bits + 1));
    const buffer<Key> device_keys{keys};
    const buffer<int> ranks(trial.items);
    const buffer<int> counts{std::vector<int>((trial.tiles.back().first + 1) << (Bits + 1), -1)};
    trial.run(rank_own_tile<Bits, Items, Key, Options...>{device_keys.data(), begin, ranks.data(), counts.data()});

    const auto found = ranks.to_host();
    const auto numbers = counts.to_host();
    for (const tile& own : trial.tiles) {
      CAPTURE(begin, own.size, own.valid);
      REQUIRE(fault_in_ranks<Options...>(
                  ranges_of(slice(keys, own.first, valid_in<Options...>(own)), begin, begin + Bits),
                  slice(found, own.first, own.size), slice(numbers, own.first << (Bits + 1), 2 << Bits)) == "");
    }
  });
}

template <int Items, class Key, class Value, class... Options>
struct sort_own_tile {
  Key* keys;
  stored_value<Value>* values;
  coop::bit_range range;

  template <class Option>
  [[nodiscard]] __device__ Option option(tile own) const {
    if constexpr (std::is_same_v<Option, any_bits>) {
      return coop::bits(range.begin, range.end);
    } else {
      return make_option<Option>(own.valid);
    }
  }

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    const auto sorted =
        coop::radix_sort_pairs(group, coop::load<Items>(group, keys + own.first, coop::direct),
                               values_argument<Items, Value>(group, values + own.first), option<Options>(own)...);
    group.sync();
    const coop::method_t<has<striped, Options...> ? coop::transfer_method::striped : coop::transfer_method::direct>
        method;
    coop::store(group, keys + own.first, sorted.keys, method);
    coop::store(group, values + own.first, sorted.values, method);
  }
};

template <class Key, class... Options>
coop::bit_range draw_range(std::mt19937_64& random) {
  if constexpr (has<any_bits, Options...>) {
    const int width =
        static_cast<int>(random() % (random() % 2 == 0 ? std::min(bit_count<Key>, 17) : bit_count<Key> + 1));
    const int begin = static_cast<int>(random() % (bit_count<Key> - width + 1));
    return {begin, begin + width};
  } else {
    coop::bit_range range{0, bit_count<Key>};
    const auto take = [&](auto option) {
      if constexpr (requires { option.range; }) range = {option.range.begin, option.range.end};
    };
    (take(Options{}), ..., take(0));
    return range;
  }
}

template <class Carving, int Items, class Key, class Value = no_value, class... Options>
void check_sorts() {
  INFO(__PRETTY_FUNCTION__);
  using value = stored_value<Value>;
  for_trials<Carving, Items>([](auto& trial) {
    const auto keys = keys_for<Key>(trial);
    const coop::bit_range range = draw_range<Key, Options...>(trial.random);
    const buffer<Key> device_keys{keys};
    const buffer<value> device_values{values_for<value>(trial)};
    trial.run(sort_own_tile<Items, Key, Value, Options...>{device_keys.data(), device_values.data(), range});

    const auto sorted_keys = device_keys.to_host();
    const auto sorted_values = device_values.to_host();
    for (const tile& own : trial.tiles) {
      const auto given = slice(keys, own.first, valid_in<Options...>(own));
      int place = own.first;
      const auto order = order_of<Options...>(ranges_of(given, range.begin, range.end));
      const auto wrong = std::ranges::find_if(order, [&](int from) {
        ++place;
        return pair_bytes(sorted_keys[place - 1], sorted_values[place - 1]) !=
               pair_bytes(given[from], value_at<value>(from));
      });
      CAPTURE(range.begin, range.end, own.size, own.valid);
      REQUIRE(wrong - order.begin() == std::ssize(order));
    }
  });
}

__global__ void sort_long_keys(long_key* keys, int* padded) {
  const coop::this_block<32> block;
  coop::store(block, keys, coop::radix_sort_keys(block, coop::load<2>(block, keys), coop::descending));
  const int numbers[2] = {-block.rank(), 100};
  coop::store(block, padded, coop::radix_sort_keys(block, numbers, coop::striped, coop::valid_items(3, 7)),
              coop::striped);
}

}  // namespace

TEMPLATE_TEST_CASE("every kind of group ranks, and reports counts and prefixes", "", TEST_SORTING_CARVINGS) {
  check_ranks<TestType, 3, 3, unsigned, partial>();
  check_ranks<TestType, 3, 7, float, descending>();
}

TEST_CASE("ranks take every width of digit and every key") {
  check_ranks<whole_block<128>, 16, 4, int, descending, partial>();
  check_ranks<whole_block<64>, 32, 6, double>();
  check_ranks<whole_block<192>, 2, 1, std::uint8_t>();
  check_ranks<whole_block<100>, 2, 4, unsigned>();
  check_ranks<whole_block<96>, 8, 8, __half, partial>();
  check_ranks<whole_block<512>, 1, 8, reading>();
  check_ranks<whole_warp, 1, 8, std::uint8_t, partial>();
  check_ranks<whole_warp, 7, 5, __uint128_t>();
  check_ranks<eight_lanes, 4, 1, level, descending>();
}

TEST_CASE("unordered ranks still group equal digits") {
  check_ranks<whole_block<128>, 8, 8, unsigned, unordered>();
  check_ranks<warp_triples, 3, 6, float, unordered, descending, partial>();
  check_ranks<whole_warp, 5, 5, unsigned, unordered, partial>();
  check_ranks<eight_lanes, 3, 2, unsigned, unordered>();
}

TEMPLATE_TEST_CASE("every kind of group sorts by a range of bits", "", TEST_SORTING_CARVINGS) {
  check_sorts<TestType, 3, float, int, any_bits, descending, partial, striped>();
}

TEST_CASE("radix sort takes every key, and keeps equal ones in order") {
  check_sorts<whole_block<128>, 8, unsigned, no_value, any_bits>();
  check_sorts<whole_block<64>, 4, float, indices_t, descending>();
  check_sorts<whole_block<64>, 2, std::int64_t, blob<12>, fixed_bits<30, 41>, partial>();
  check_sorts<whole_block<64>, 4, __nv_bfloat16, double, striped>();
  check_sorts<whole_warp, 2, reading, indices_t, any_bits>();
  check_sorts<whole_warp, 2, __int128_t, no_value, descending>();
  check_sorts<eight_lanes, 5, bool, indices_t, stable>();
  check_sorts<whole_warp, 2, level, indices_t, fixed_bits<5, 5>, descending>();
}

TEST_CASE("an aggregate longer than any integer sorts by its fields, and a striped tail holds the sentinel") {
  skip_without_gpu();
  std::mt19937_64 random{1};
  std::vector<long_key> keys;
  for (const reading& first : make_keys<reading>(pattern::few_distinct, 64, random)) {
    keys.push_back({first, static_cast<double>(random() % 3) - 1, random() % 2 == 1});
  }
  const buffer<long_key> device_keys{keys};
  const buffer<int> padded{64};
  coop::testing::launch(sort_long_keys, 1, 32, device_keys.data(), padded.data());

  const auto spelled = [](const std::vector<long_key>& all) {
    std::vector<std::string> strings;
    strings.reserve(all.size());
    for (const long_key& key : all) strings.push_back(bits_of(key.first) + bits_of(key.second) + bits_of(key.third));
    return strings;
  };
  auto expected = spelled(keys);
  std::ranges::sort(expected, std::greater{});
  CHECK(spelled(device_keys.to_host()) == expected);
  std::vector<int> numbers{-1, 0, 100};
  numbers.resize(64, 7);
  CHECK(padded.to_host() == numbers);
}
