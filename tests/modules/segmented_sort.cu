// The segmented sort, on every route and layout.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/segments.hpp"

using Catch::Matchers::ContainsSubstring;
using coop::indices_t;
using coop::no_value;
using coop::overflow_route;
using coop::testing::buffer;
using namespace test;

namespace {

/// Groups of 1 to 32 items, blocks of 128, and tiles of 256.
template <overflow_route Route, int ClusterBlocks = 1, int LongestMerged = 0>
struct small_segments {
  constexpr coop::segmented_sort_policy operator()(coop::architecture /*arch*/) const {
    auto sort = small_policy<coop::merge_sort_policy, 4>;
    sort.threads_per_block = 64;
    return {.items_per_lane = 1,
            .small_block_threads = 32,
            .cluster_blocks = ClusterBlocks,
            .longest_merged = LongestMerged,
            .route = Route,
            .sort = sort};
  }
};

template <overflow_route Route, int... Numbers>
using forced = coop::tune_t<small_segments<Route, Numbers...>>;
using unforced = forced<overflow_route::automatic, 1, 2>;
constexpr std::int64_t small_segment_tile = 256;

template <class Problem>
__global__ void reverse_ranges(Problem problem) {
  for (int index = 0; index < problem.ranges.range_count(); ++index) {
    const auto [begin, count] = problem.ranges.range(index).items;
    for (int position = 0; position < count; ++position) {
      problem.places.output.keys[begin + position] = problem.places.input.keys[begin + count - 1 - position];
    }
  }
}

/// A user's route, which in place of sorting shows that it ran.
struct reversing_route {
  using family = coop::overflow_family;
  static constexpr coop::team_kind teams = coop::team_kind::device;
  static constexpr coop::architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <coop::architecture Arch, class Problem>
  static std::size_t scratch_bytes(const Problem& /*problem*/) {
    return 0;
  }

  template <coop::architecture Arch, class Problem>
  static void run(Problem& problem, std::byte* /*scratch*/) {
    coop::hardware::launch(reverse_ranges<Problem>, {.blocks = 1, .threads = 1, .stream = problem.team.stream},
                           problem);
  }
};

template <class Key, overflow_route Wants, bool IsDoubleBuffered = false, class Order = coop::builtin_order<Key>>
using route_for = coop::provider_for<
    coop::overflow_problem<
        coop::sort_kind<coop::device_team<coop::architecture_list<900>>, Key, no_value, Order, true,
                        coop::policy_table<coop::merge_sort_policy, coop::architecture_list<>>, coop::builtin>,
        Wants, IsDoubleBuffered>,
    coop::sm_90>;

}  // namespace

TEST_CASE("segments sort under the default policy") { check_layouts<unsigned>(8192); }

TEST_CASE("the radix route sorts every layout") {
  check_layouts<float, indices_t, stable, descending, forced<overflow_route::radix>>(small_segment_tile);
}

TEST_CASE("the merge route, and clusters, sort every layout") {
  check_layouts<unsigned, indices_t, opaque, stable, forced<overflow_route::merge, 2>>(small_segment_tile);
}

TEST_CASE("the splitter route sorts every layout") {
  check_layouts<std::int64_t, int, stable, unforced>(small_segment_tile);
}

TEST_CASE("segments of large items sort") {
  check_layouts<blob<40>, short, stable, unforced>(small_segment_tile);
  check_layouts<short, blob<36>, stable, unforced>(small_segment_tile);
}

TEST_CASE("a route that cannot serve falls back to one that can") {
  using namespace coop::providers;
  using comparing = coop::comparator_order<by_remainder>;
  STATIC_CHECK(std::is_same_v<route_for<int, overflow_route::automatic>, splitter_route>);
  STATIC_CHECK(std::is_same_v<route_for<short, overflow_route::automatic>, radix_route>);
  STATIC_CHECK(std::is_same_v<route_for<double, overflow_route::radix>, radix_route>);
  STATIC_CHECK(std::is_same_v<route_for<int, overflow_route::merge>, merge_route>);
  STATIC_CHECK(std::is_same_v<route_for<int, overflow_route::radix, false, comparing>, splitter_route>);
  STATIC_CHECK(std::is_same_v<route_for<short, overflow_route::splitters>, merge_route>);
  STATIC_CHECK(std::is_same_v<route_for<int, overflow_route::automatic, true>, radix_route>);
  STATIC_CHECK(std::is_same_v<route_for<double, overflow_route::automatic, true>, merge_route>);
}

TEST_CASE("a user's route gets the long segments") {
  skip_without_gpu();
  const auto rising = make_values<unsigned>(40'003);
  const buffer<unsigned> keys{rising};
  const buffer<unsigned> sorted{rising.size()};
  const buffer<int> offsets{std::vector{0, 3, 40'003}};
  coop::segmented_sort_keys(coop::device{}, keys, sorted, coop::segments(offsets),
                            coop::use<coop::builtin::with<reversing_route>>, unforced{});
  auto expected = rising;
  std::reverse(expected.begin() + 3, expected.end());
  CHECK(sorted.to_host() == expected);
}

TEST_CASE("a double buffer spares nearly all the scratch") {
  skip_without_gpu();
  const buffer<unsigned> spare{50'000};
  for (int round = 0; round < 2; ++round)
    check_lengths<unsigned, no_value>({9, 9000, 40'000}, 1, round, coop::double_buffer(spare));
  CHECK_THROWS_WITH(
      coop::segmented_sort_keys(coop::device{}, spare, spare, coop::rows(1, 9), coop::double_buffer(spare)),
      ContainsSubstring("overlaps"));

  for (std::size_t count = 1000; count < std::size_t{1} << 34U; count += count / 3) {
    const coop::counted keys{spare.data(), count};
    for (const std::size_t mean : {1, 100, 300, 9000, 40'000}) {
      const std::size_t segments = (count / mean) + 1;
      const auto layout = coop::segments(coop::counted{spare.data(), segments + 1});
      const std::size_t allowed = (4U << 20U) + (8 * segments);
      std::size_t bytes = 0;
      CAPTURE(count, mean);
      coop::segmented_sort_keys(coop::device{}, keys, keys, layout, coop::scratch_size(bytes));
      REQUIRE(bytes <= allowed + (count * sizeof(unsigned) * 13 / 10));
      coop::segmented_sort_keys(coop::device{}, keys, keys, layout, coop::double_buffer(keys),
                                coop::scratch_size(bytes));
      REQUIRE(bytes <= allowed + (count / 4));
    }
  }
}

TEST_CASE("a segment that reaches outside the data is left alone, and the next sync throws") {
  skip_without_gpu();
  const coop::device gpu;
  for (const auto& [begin, end] : {std::pair{2, 9}, {-1, 1}}) {
    const buffer<unsigned> keys{std::vector{4U, 3U, 2U, 1U}};
    coop::segmented_sort_keys(gpu, keys, keys,
                              coop::segments(buffer<int>{std::vector{begin, 1}}, buffer<int>{std::vector{end, 3}}));
    CHECK_THROWS_WITH(gpu.sync(), ContainsSubstring("outside the data"));
    CHECK_NOTHROW(gpu.sync());
    CHECK(keys.to_host() == std::vector{4U, 2U, 3U, 1U});
  }
}

TEST_CASE("an unsigned offset that has wrapped around is outside the data") {
  skip_without_gpu();
  const coop::device gpu;
  const buffer<unsigned> keys{4};
  coop::segmented_sort_keys(gpu, keys, keys,
                            coop::segments(buffer<std::size_t>{std::vector<std::size_t>{2, SIZE_MAX}}));
  CHECK_THROWS_WITH(gpu.sync(), ContainsSubstring("outside the data"));
}

TEST_CASE("overlapping segments cause no stray access, and get only their own items") {
  skip_without_gpu();
  std::mt19937_64 random;
  const coop::device gpu;
  const auto input = make_keys<std::int64_t>(pattern::long_tail, 9000, random);
  const buffer<std::int64_t> keys{input};
  const buffer<int> values{9000};
  const auto sort = [&](const std::vector<int>& begins, const std::vector<int>& ends) {
    coop::segmented_sort_pairs(gpu, keys, values, keys, values, coop::segments(buffer<int>{begins}, buffer<int>{ends}),
                               coop::stable, unforced{});
    gpu.sync();
  };
  CHECK_NOTHROW(sort({5000, 7000, 8000}, {9000, 9000, 8900}));
  CHECK(std::ranges::all_of(keys.to_host(), [&](std::int64_t key) { return std::ranges::contains(input, key); }));
  CHECK_THROWS_WITH(sort(std::vector(50, 0), std::vector(50, 9000)), ContainsSubstring("overlapped"));
}

TEST_CASE("bad layouts are refused") {
  skip_without_gpu();
  const buffer<unsigned> keys{10};
  const auto sort = [&](const auto& layout) { coop::segmented_sort_keys(coop::device{}, keys, keys, layout); };
  CHECK_THROWS_WITH(sort(coop::rows(3, 3, 4)), ContainsSubstring("reach beyond the 10 keys"));
  CHECK_THROWS_WITH(sort(coop::rows(INT64_MAX, 4)), ContainsSubstring("reach beyond"));
  CHECK_THROWS_WITH(coop::rows(2, 3, 2), ContainsSubstring("stride"));
  CHECK_THROWS_WITH(coop::rows(-1, 3), ContainsSubstring("negative"));
  CHECK_THROWS_WITH(coop::segments(keys, keys.span().first(2)), ContainsSubstring("differ in number"));
  CHECK_THROWS_WITH(sort(coop::segments(keys)), ContainsSubstring("keys_out overlaps offsets"));
}

TEST_CASE("iterators serve as keys and offsets, and gaps are not touched") {
  skip_without_gpu();
  const buffer<bool> keys{std::vector{false, true, true, true, false, true}};
  const buffer<int> offsets{std::vector{5, 3, 0}};
  const buffer<int> order{std::vector(6, 9)};
  const auto backwards = [](const auto& array) {
    return coop::counted{cuda::std::reverse_iterator{array.end()}, array.size()};
  };
  coop::segmented_sort_pairs(coop::device{}, backwards(keys), coop::indices, backwards(keys), order,
                             coop::segments(backwards(offsets)), coop::stable, unforced{});
  CHECK(order.to_host() == std::vector{1, 0, 2, 0, 1, 9});
  CHECK(keys.to_host() == std::vector{false, true, true, true, true, false});
}
