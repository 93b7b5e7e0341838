// One property test for every segmented sort.
#pragma once

#include <ranges>

#include "host_sort.hpp"

namespace test {

/// Segments of these lengths in one array, with `gap` items before each. A negative length ends before it begins.
struct segment_plan {
  std::vector<std::int64_t> begins;
  std::vector<std::int64_t> ends;
  std::size_t items = 0;

  segment_plan(const std::vector<std::int64_t>& lengths, int gap) {
    for (const std::int64_t length : lengths) {
      begins.push_back(static_cast<std::int64_t>(items += gap));
      ends.push_back(begins.back() + length);
      items += std::max<std::int64_t>(length, 0);
    }
    items += gap;
  }

  static segment_plan of_rows(std::int64_t count, std::int64_t width, int gap) {
    segment_plan plan{std::vector(count, width), 0};
    for (std::int64_t row = 0; row < count; ++row) plan.ends[row] = (plan.begins[row] = row * (width + gap)) + width;
    plan.items += (count - 1) * gap;
    return plan;
  }
};

/// Sorts with `layout`, which describes `plan`. The `round` chooses the pattern, whether in place, and the scratch.
template <class Key, class Value, class... Options, class Layout, class... More>
void check_segments_as(const segment_plan& plan, const Layout& layout, int round, const More&... more) {
  using stored = stored_value<Value>;
  const coop::device gpu;
  std::mt19937_64 random{static_cast<std::uint64_t>(round)};
  const bool in_place = round % 2 == 0;
  const auto input = make_keys<Key>(static_cast<pattern>(round % pattern_count), plan.items, random);
  const auto other = make_keys<Key>(pattern::uniform, plan.items, random);
  // Each value is its position in its segment, as an index would be.
  std::vector<stored> given(plan.items, value_at<stored>(77));
  auto dirty = given;
  for (const auto [begin, end] : std::views::zip(plan.begins, plan.ends)) {
    for (std::int64_t position = begin; position < end; ++position)
      given[position] = value_at<stored>(position - begin);
  }
  const coop::testing::buffer<Key> keys{input};
  const coop::testing::buffer<stored> values{given};
  const coop::testing::buffer<Key> other_keys{other};
  const coop::testing::buffer<stored> other_values{dirty};
  const auto& keys_out = in_place ? keys : other_keys;
  const auto& values_out = in_place && !std::is_same_v<Value, coop::indices_t> ? values : other_values;

  const auto sort = [&](auto... scratch) {
    if constexpr (std::is_same_v<Value, coop::no_value>) {
      coop::segmented_sort_keys(gpu, keys, keys_out, layout, Options{}..., more..., scratch...);
    } else if constexpr (std::is_same_v<Value, coop::indices_t>) {
      coop::segmented_sort_pairs(gpu, keys, coop::indices, keys_out, values_out, layout, Options{}..., more...,
                                 scratch...);
    } else {
      coop::segmented_sort_pairs(gpu, keys, values, keys_out, values_out, layout, Options{}..., more..., scratch...);
    }
  };
  std::size_t bytes = 0;
  sort(coop::scratch_size(bytes));
  const coop::testing::buffer<std::byte> scratch{bytes + 1};
  round % 3 == 0 ? sort() : sort(coop::scratch(scratch.span().subspan(1)));
  gpu.sync();

  CAPTURE(round, in_place, plan.items);
  auto found_keys = keys_out.to_host();
  auto found_values = values_out.to_host();
  const auto& before = in_place ? input : other;
  for (const auto [begin, end] : std::views::zip(plan.begins, plan.ends)) {
    if (end <= begin) continue;
    const std::string fault = fault_in_sort<Options...>(std::vector(input.begin() + begin, input.begin() + end),
                                                        found_keys, found_values, begin);
    if (!fault.empty()) FAIL(fault << " in the segment from " << begin << " to " << end);
    std::copy(before.begin() + begin, before.begin() + end, found_keys.begin() + begin);
    std::fill(found_values.begin() + begin, found_values.begin() + end, value_at<stored>(77));
  }
  // All that is left to differ is the gaps.
  REQUIRE(std::ranges::equal(found_keys, before, {}, bytes_of<Key>, bytes_of<Key>));
  if constexpr (!std::is_empty_v<stored>)
    REQUIRE(std::ranges::equal(found_values, dirty, {}, bytes_of<stored>, bytes_of<stored>));
  REQUIRE_NOTHROW(scratch.to_host());
}

template <left_to_real_runs Key, class Value, class... Options, class Layout, class... More>
void check_segments_as(const segment_plan& /*plan*/, const Layout& /*layout*/, int /*round*/, const More&... /*more*/) {
}

/// With gaps, the segments are given by begins and ends, in any order. Without, they are given by 32-bit offsets.
template <class Key, class Value, class... Options, class... More>
void check_lengths(const std::vector<std::int64_t>& lengths, int gap, int round, const More&... more) {
  segment_plan plan{lengths, gap};
  if (gap == 0) {
    std::vector<unsigned> offsets(plan.begins.begin(), plan.begins.end());
    offsets.push_back(static_cast<unsigned>(plan.items));
    const coop::testing::buffer<unsigned> stored{offsets};
    check_segments_as<Key, Value, Options...>(plan, coop::segments(stored), round, more...);
  } else {
    std::ranges::reverse(plan.begins);
    std::ranges::reverse(plan.ends);
    const coop::testing::buffer<std::int64_t> begins{plan.begins};
    const coop::testing::buffer<std::int64_t> ends{plan.ends};
    check_segments_as<Key, Value, Options...>(plan, coop::segments(begins, ends), round, more...);
  }
}

/// Every kind of layout, for a policy whose tiles have `tile` items.
template <class Key, class Value = coop::no_value, class... Options>
void check_layouts(std::int64_t tile) {
  skip_without_gpu();
  INFO(__PRETTY_FUNCTION__);
  std::mt19937_64 random;
  int round = sizeof(Key) + sizeof...(Options);
  const bool is_slow = coop::testing::on_emulator && tile > 1000;
  const std::int64_t huge = (is_slow ? 5 : coop::testing::on_emulator ? 40 : 300) * tile;

  std::vector<std::int64_t> edges{0, -1, 3 * tile / 4, (3 * tile / 4) + 1};
  for (std::int64_t length = 1; length <= (is_slow ? 1 : 4) * tile; length *= 2)
    edges.insert(edges.end(), {length - 1, length, length + 1});
  std::vector<std::int64_t> tiny(700);
  for (auto& length : tiny) length = static_cast<std::int64_t>(random() % 4);
  std::vector<std::int64_t> skewed(300);
  for (auto& length : skewed) length = (is_slow ? tile : 6 * tile) / static_cast<std::int64_t>(1 + (random() % 200));

  check_lengths<Key, Value, Options...>(edges, 3, ++round);
  check_lengths<Key, Value, Options...>({huge}, 5, ++round);
  check_lengths<Key, Value, Options...>(tiny, 0, ++round);
  check_lengths<Key, Value, Options...>(skewed, 0, ++round);
  check_lengths<Key, Value, Options...>({}, 1, ++round);
  if (!is_slow) check_lengths<Key, Value, Options...>({5 * tile, 1, 7 * tile, 0, huge / 2, 9 * tile}, 0, ++round);
  for (const std::int64_t width :
       {std::int64_t{0}, std::int64_t{5}, std::int64_t{31}, tile / 4, tile, 2 * tile, 5 * tile}) {
    const std::int64_t count = width < 32 ? 150 : is_slow && width > tile ? 1 : 3;
    const int gap = round % 3;
    const auto plan = segment_plan::of_rows(count, width, gap);
    check_segments_as<Key, Value, Options...>(plan, coop::rows(count, width, width + gap), ++round);
  }
}

}  // namespace test
