// One property test for every top-k from the host.
#pragma once

#include "segments.hpp"

namespace test {

/// Requires the outputs to hold each segment's best `ks[segment]` keys, then padding up to `bound`.
template <class Value, class... Options, class Key>
void require_best(const std::vector<Key>& input, const segment_plan& plan, const std::vector<int>& ks,
                  std::size_t bound, const std::vector<Key>& keys, const std::vector<stored_value<Value>>& values) {
  using stored = stored_value<Value>;
  constexpr bool are_indices = std::is_same_v<Value, coop::indices_t>;
  const auto item = [](const Key& key, const stored& value) {
    if constexpr (std::is_empty_v<stored>) {
      return bytes_of(key);
    } else {
      return std::pair{bytes_of(key), bytes_of(value)};
    }
  };
  auto no_item = zeros<stored>();
  if constexpr (are_indices) no_item = -1;

  for (std::size_t row = 0; row < ks.size(); ++row) {
    const std::int64_t begin = plan.begins[row];
    std::vector<std::int64_t> order(std::max<std::int64_t>(plan.ends[row] - begin, 0));
    std::ranges::iota(order, begin);
    std::ranges::stable_sort(order, [&](std::int64_t left, std::int64_t right) {
      if (!has<smallest, Options...>) std::swap(left, right);
      return expected_less<Options...>(input[left], input[right]);
    });
    const std::size_t chosen = std::min<std::size_t>(order.size(), ks[row]);
    std::vector expected(bound, item(padding_key<Key, Options...>(), no_item));
    auto found = expected;
    for (std::size_t slot = 0; slot < bound; ++slot) {
      if (slot < chosen)
        expected[slot] = item(input[order[slot]], value_at<stored>(order[slot] - (are_indices ? begin : 0)));
      found[slot] = item(keys[(row * bound) + slot], values[(row * bound) + slot]);
    }
    if (has<unordered, Options...>) {
      std::sort(expected.begin(), expected.begin() + chosen);
      std::sort(found.begin(), found.begin() + chosen);
    }
    const auto slot = std::ranges::mismatch(found, expected).in1 - found.begin();
    if (found != expected) FAIL("slot " << slot << " is wrong in row " << row << " of " << order.size() << " keys");
  }
}

/// Selects with `layout`, which describes `plan`. The `round` chooses the scratch, and whether rows differ in k.
template <class Value, class... Options, class Key, class Layout>
void check_topk_of(const std::vector<Key>& input, const segment_plan& plan, const Layout& layout, int bound,
                   int round) {
  using stored = stored_value<Value>;
  const coop::device gpu;
  std::vector<int> ks(plan.begins.size(), bound);
  const bool has_own_ks = round % 4 == 3;
  for (std::size_t row = 0; has_own_ks && row < ks.size(); ++row) ks[row] -= static_cast<int>(row * 7919 % (bound + 1));
  const coop::testing::buffer<int> stored_ks{ks};
  const coop::row_k k = has_own_ks ? coop::at_most(bound, stored_ks) : bound;
  const coop::testing::buffer<Key> keys{input};
  const coop::testing::buffer<stored> values{make_values<stored>(input.size())};
  const coop::testing::buffer<Key> keys_out{ks.size() * bound};
  const coop::testing::buffer<stored> values_out{ks.size() * bound};

  const auto select = [&](auto... scratch) {
    if constexpr (std::is_same_v<Value, coop::no_value>) {
      coop::topk_keys(gpu, keys, keys_out, k, layout, Options{}..., scratch...);
    } else if constexpr (std::is_same_v<Value, coop::indices_t>) {
      coop::topk_pairs(gpu, keys, coop::indices, keys_out, values_out, k, layout, Options{}..., scratch...);
    } else {
      coop::topk_pairs(gpu, keys, values, keys_out, values_out, k, layout, Options{}..., scratch...);
    }
  };
  std::size_t bytes = 0;
  select(coop::scratch_size(bytes));
  const coop::testing::buffer<std::byte> scratch{bytes + 1};
  round % 3 == 0 ? select() : select(coop::scratch(scratch.span().subspan(1)));
  gpu.sync();
  CAPTURE(round, bound, input.size());
  require_best<Value, Options...>(input, plan, ks, bound, keys_out.to_host(), values_out.to_host());
  REQUIRE_NOTHROW(scratch.to_host());
}

template <class Value, class... Options, left_to_real_runs Key, class Layout>
void check_topk_of(const std::vector<Key>& /*input*/, const segment_plan& /*plan*/, const Layout& /*layout*/,
                   int /*bound*/, int /*round*/) {}

template <class Key>
std::vector<Key> keys_of_round(std::size_t count, int round) {
  std::mt19937_64 random{static_cast<std::uint64_t>(round)};
  return make_keys<Key>(static_cast<pattern>(round % pattern_count), count, random);
}

template <class Key, class Value, class... Options>
void check_topk_rows(std::int64_t count, std::int64_t width, int k, int round) {
  const int gap = round % 3;
  const auto plan = segment_plan::of_rows(count, width, gap);
  check_topk_of<Value, Options...>(keys_of_round<Key>(plan.items, round), plan, coop::rows(count, width, width + gap),
                                   k, round);
}

template <class Key, class Value, class... Options>
void check_topk_segments(const segment_plan& plan, int k, int round) {
  const coop::testing::buffer<std::int64_t> begins{plan.begins};
  const coop::testing::buffer<std::int64_t> ends{plan.ends};
  check_topk_of<Value, Options...>(keys_of_round<Key>(plan.items, round), plan, coop::segments(begins, ends), k, round);
}

/// Every road, for a policy under which a block takes rows of up to `longest` items, and finishes a k of `block_k`.
template <class Key, class Value = coop::no_value, class... Options>
void check_topk_roads(std::int64_t longest, int block_k) {
  skip_without_gpu();
  INFO(__PRETTY_FUNCTION__);
  int round = (3 * sizeof(Key)) + sizeof(Value) + (5 * sizeof...(Options));
  const std::int64_t huge = (coop::testing::on_emulator ? 12 : 150) * longest;
  for (const int k : {1, 20, block_k, block_k + 1, 5 * block_k}) {
    check_topk_rows<Key, Value, Options...>(1, huge + k, k, ++round);
    check_topk_rows<Key, Value, Options...>(2, longest - 1, k, ++round);
    check_topk_segments<Key, Value, Options...>({{0, -1, 1, k - 1, k, 3 * block_k, huge / 3, longest + 1, 77}, 3}, k,
                                                ++round);
  }
  check_topk_rows<Key, Value, Options...>(1, huge / 2, static_cast<int>(huge / 4), ++round);
  check_topk_rows<Key, Value, Options...>(3, 2 * longest, static_cast<int>(2 * longest) + 2, ++round);
  for (const std::int64_t width : {0, 5, 32, 33, 256, 1000, 4096})
    check_topk_rows<Key, Value, Options...>(width < 300 ? 9 : 2, width, width < 300 ? 8 : 40, ++round);
}

}  // namespace test
