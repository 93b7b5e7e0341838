// One property test for every sort from the host.
#pragma once

#include "key_bits.hpp"
#include "sorted.hpp"

namespace test {

struct merge_sort {
  static void keys(auto&&... arguments) { coop::merge_sort_keys(arguments...); }
  static void pairs(auto&&... arguments) { coop::merge_sort_pairs(arguments...); }
};

struct radix_sort {
  static void keys(auto&&... arguments) { coop::radix_sort_keys(arguments...); }
  static void pairs(auto&&... arguments) { coop::radix_sort_pairs(arguments...); }
};

/// Sorts `input`. The `round` chooses whether in place, and whether in dirty scratch or the pool's.
template <class Sort, class Value, class... Options, class Key>
void check_host_sort_of(const std::vector<Key>& input, int round) {
  using stored = std::conditional_t<std::is_same_v<Value, coop::indices_t>, std::int64_t, Value>;
  const coop::device gpu;
  const std::size_t count = input.size();
  const bool in_place = round % 2 == 0;
  const coop::testing::buffer<Key> keys{input};
  const coop::testing::buffer<stored> values{make_values<stored>(count)};
  const coop::testing::buffer<Key> other_keys{count};
  const coop::testing::buffer<stored> other_values{count};
  const auto& keys_out = in_place ? keys : other_keys;
  const auto& values_out = in_place && !std::is_same_v<Value, coop::indices_t> ? values : other_values;

  const auto sort = [&](auto... scratch) {
    if constexpr (std::is_same_v<Value, coop::no_value>) {
      Sort::keys(gpu, keys.span(), keys_out.span(), Options{}..., scratch...);
    } else if constexpr (std::is_same_v<Value, coop::indices_t>) {
      Sort::pairs(gpu, keys, coop::indices, keys_out, values_out, Options{}..., scratch...);
    } else {
      Sort::pairs(gpu, keys, values, keys_out, values_out, Options{}..., scratch...);
    }
  };
  std::size_t bytes = 0;
  sort(coop::scratch_size(bytes));
  const coop::testing::buffer<std::byte> scratch{bytes + 1};
  round % 3 == 0 ? sort() : sort(coop::scratch(scratch.span().subspan(1)));
  gpu.sync();

  CAPTURE(round, count, in_place);
  using promise = std::conditional_t<std::is_same_v<Sort, radix_sort>, stable, void>;
  REQUIRE(fault_in_sort<promise, Options...>(input, keys_out.to_host(), values_out.to_host()) == "");
  REQUIRE_NOTHROW(scratch.to_host());
  if (!in_place) REQUIRE(std::ranges::equal(keys.to_host(), input, {}, bytes_of<Key>, bytes_of<Key>));
}

template <class Sort, class Value, class... Options, left_to_real_runs Key>
void check_host_sort_of(const std::vector<Key>& /*input*/, int /*round*/) {}

/// Sorts every pattern, at lengths around the tile's and beyond.
template <class Sort, class Key, class Value = coop::no_value, class... Options>
void check_host_sort(std::size_t tile) {
  skip_without_gpu();
  INFO(__PRETTY_FUNCTION__);
  std::mt19937_64 random{tile};
  const std::size_t longest = coop::testing::on_emulator ? std::max<std::size_t>(5000 / tile, 2) : 300;
  const std::size_t lengths[] = {
      0, 1, 31, tile - 1, tile, tile + 1, 2 * tile, (longest * tile) + 3, longest / 2 * tile, (3 * tile) - 5};
  for (int round = 0; round < (coop::testing::on_emulator ? 1 : 2) * pattern_count; ++round) {
    const std::size_t count = lengths[(round + 6) % std::size(lengths)];
    const auto shape = static_cast<pattern>((round + sizeof(Key) + sizeof...(Options)) % pattern_count);
    check_host_sort_of<Sort, Value, Options...>(make_keys<Key>(shape, count, random), round + (round / pattern_count));
  }
}

/// Sorts `count` keys of every pattern.
template <class Sort, class Key, class Value = coop::no_value, class... Options>
void check_host_patterns(std::size_t count) {
  skip_without_gpu();
  INFO(__PRETTY_FUNCTION__);
  std::mt19937_64 random{count};
  for (int round = 0; round < pattern_count; ++round) {
    check_host_sort_of<Sort, Value, Options...>(make_keys<Key>(static_cast<pattern>(round), count + round, random),
                                                round);
  }
}

/// Sorts by each of `ranges`, with indices.
template <class Key, class... Options>
void check_host_bits(std::size_t count, std::initializer_list<coop::bit_range> ranges) {
  skip_without_gpu();
  INFO(__PRETTY_FUNCTION__);
  std::mt19937_64 random{count};
  for (int round = 0; const auto [begin, end] : ranges) {
    CAPTURE(begin, end);
    const auto input = make_keys<Key>(++round % 3 == 0 ? pattern::extremes : pattern::uniform, count, random);
    const auto chosen = ranges_of(input, begin, end);
    auto expected = make_values<int>(count);
    std::ranges::stable_sort(
        expected, [&](int left, int right) { return expected_less<Options...>(chosen[left], chosen[right]); });
    const coop::testing::buffer<Key> keys{input};
    const coop::testing::buffer<Key> other_keys{count};
    const coop::testing::buffer<int> order{count};
    const auto& keys_out = round % 2 == 0 ? keys : other_keys;
    coop::radix_sort_pairs(coop::device{}, keys, coop::indices, keys_out, order, coop::bits(begin, end), Options{}...);
    REQUIRE(order.to_host() == expected);
    REQUIRE(std::ranges::equal(keys_out.to_host(), expected, {}, bytes_of<Key>,
                               [&](int position) { return bytes_of(input[position]); }));
  }
}

/// A policy under which a few thousand items take every road. Full buckets overflow often.
template <class Policy, int Ways>
inline constexpr Policy small_policy{.threads_per_block = 32,
                                     .items_per_thread = 4,
                                     .load_algorithm = coop::transfer_method::transposed,
                                     .load_modifier = coop::cache_hint::all_levels,
                                     .store_algorithm = coop::transfer_method::transposed,
                                     .blocks_per_multiprocessor = 1,
                                     .binning_threads = 32,
                                     .partition_threads = 256,
                                     .partition_items = 1,
                                     .partition_blocks = 1,
                                     .most_buckets = 7,
                                     .bucket_percent = 90,
                                     .merge_ways = Ways,
                                     .most_digit_bits = 16};

template <int Ways>
inline constexpr auto small_tuning =
    coop::tune<small_policy<coop::merge_sort_policy, Ways>, small_policy<coop::radix_sort_policy, Ways>>();
template <int Ways = 4>
using small_tiles = std::remove_const_t<decltype(small_tuning<Ways>)>;
inline constexpr std::size_t small_tile = 128;

}  // namespace test
