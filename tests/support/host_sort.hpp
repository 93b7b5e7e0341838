// One property test for every sort from the host.
#pragma once

#include "sorted.hpp"

namespace test {

/// Sorts every pattern, at lengths around the tile's and beyond, in place and not, in dirty scratch or the pool's.
template <class Key, class Value = coop::no_value, class... Options>
void check_host_sort(std::size_t tile) {
  skip_without_gpu();
  INFO(__PRETTY_FUNCTION__);
  using stored = std::conditional_t<std::is_same_v<Value, coop::indices_t>, std::int64_t, Value>;
  std::mt19937_64 random{tile};
  const coop::device gpu;
  const std::size_t longest = coop::testing::on_emulator ? 9 : 70;
  const std::size_t lengths[] = {0, 1, 31, tile - 1, tile, tile + 1, 2 * tile, (3 * tile) - 5, (longest * tile) + 3};

  for (int round = 0; round < (coop::testing::on_emulator ? 1 : 3) * pattern_count; ++round) {
    const std::size_t count = lengths[(round + 2) % std::size(lengths)];
    const bool in_place = round % 2 == 0;
    const auto input = make_keys<Key>(static_cast<pattern>((round + (tile / 256)) % pattern_count), count, random);
    const coop::testing::buffer<Key> keys{input};
    const coop::testing::buffer<stored> values{make_values<stored>(count)};
    const coop::testing::buffer<Key> other_keys{count};
    const coop::testing::buffer<stored> other_values{count};
    const auto& keys_out = in_place ? keys : other_keys;
    const auto& values_out = in_place && !std::is_same_v<Value, coop::indices_t> ? values : other_values;

    const auto sort = [&](auto... scratch) {
      if constexpr (std::is_same_v<Value, coop::no_value>) {
        coop::merge_sort_keys(gpu, keys.span(), keys_out.span(), Options{}..., scratch...);
      } else if constexpr (std::is_same_v<Value, coop::indices_t>) {
        coop::merge_sort_pairs(gpu, keys, coop::indices, keys_out, values_out, Options{}..., scratch...);
      } else {
        coop::merge_sort_pairs(gpu, keys, values, keys_out, values_out, Options{}..., scratch...);
      }
    };
    std::size_t bytes = 0;
    sort(coop::scratch_size(bytes));
    const coop::testing::buffer<std::byte> scratch{bytes + 1};
    round % 3 == 0 ? sort() : sort(coop::scratch(scratch.span().subspan(1)));
    gpu.sync();

    CAPTURE(round, count, in_place);
    REQUIRE(fault_in_sort<Options...>(input, keys_out.to_host(), values_out.to_host()) == "");
    REQUIRE_NOTHROW(scratch.to_host());
    if (!in_place) REQUIRE(std::ranges::equal(keys.to_host(), input, {}, bytes_of<Key>, bytes_of<Key>));
  }
}

}  // namespace test
