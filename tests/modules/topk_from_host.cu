// Top-k on the whole GPU, on every road, and on inputs that are made to defeat its sample.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/host_topk.hpp"

using Catch::Matchers::ContainsSubstring;
using coop::indices_t;
using coop::no_value;
using coop::testing::buffer;
using namespace test;

struct counting_reads {
  using difference_type = std::int64_t;
  using value_type = float;
  using pointer = void;
  using reference = float;
  using iterator_category = std::random_access_iterator_tag;

  const float* keys;
  unsigned* reads;

  __host__ __device__ counting_reads operator+(std::int64_t offset) const { return {keys + offset, reads}; }
  __device__ float operator[](std::int64_t index) const {
    atomicAdd(reads, 1U);
    return keys[index];
  }
};

namespace {

template <int MarginTenths, int LongestInRegisters>
struct small_lists {
  constexpr coop::topk_policy operator()(coop::architecture /*arch*/) const {
    return {.threads_per_block = 32,
            .list_bytes = 3072,
            .blocks_per_multiprocessor = 2,
            .load_modifier = coop::cache_hint::streaming,
            .longest_in_registers = LongestInRegisters,
            .longest_in_block = 1500,
            .most_split_rows = 8,
            .margin_tenths = MarginTenths};
  }
};
using small = coop::tune_t<small_lists<45, 0>>;
using with_groups = coop::tune_t<small_lists<45, 256>>;
/// About every other sample misleads.
using reckless = coop::tune_t<small_lists<0, 0>>;
constexpr int longest = 1500;
constexpr int block_k = 128;

/// Checks the result, and returns how often the keys were read.
double passes_with(const std::vector<float>& input, const segment_plan& plan, const coop::segment_layout<>& layout,
                   int k) {
  check_topk_of<indices_t, small>(input, plan, layout, k, 0);
  const buffer<float> keys{input};
  const buffer<unsigned> reads{std::vector{0U}};
  const buffer<float> best{plan.begins.size() * k};
  const buffer<int> order{best.size()};
  coop::topk_pairs(coop::device{}, coop::counted{counting_reads{keys.data(), reads.data()}, input.size()},
                   coop::indices, best, order, k, layout, coop::unordered, small{});
  require_best<indices_t, unordered>(input, plan, std::vector(plan.begins.size(), k), k, best.to_host(),
                                     order.to_host());
  return reads.to_host()[0] / static_cast<double>(input.size());
}

double passes_over(const std::vector<float>& input, int k) {
  return passes_with(input, {{std::ssize(input)}, 0}, coop::rows(1, std::ssize(input)), k);
}

__global__ void set_sampled(float* keys, int count, int samples, int rounds, float base) {
  const coop::detail::strata whole{count, 1};
  for (int round = -1; round < rounds; ++round) {
    for (int sample = 0; sample < samples; ++sample)
      keys[whole.position_in(0, coop::detail::seed_for(0, round) + sample)] = base + static_cast<float>(sample);
  }
}

/// Numbers from 0 to 1, but from `base` on where the first `rounds` samples of a whole row fall.
std::vector<float> against_sample(int count, int rounds, float base) {
  std::mt19937_64 random;
  std::vector<float> input(count);
  for (float& key : input) key = std::generate_canonical<float, 24>(random);
  const buffer<float> keys{input};
  coop::testing::launch(set_sampled, 1, 1, keys.data(), count, 3 * block_k, rounds, base);
  return keys.to_host();
}

struct erratic {
  unsigned* calls;
  int odds;

  __device__ bool operator()(int /*left*/, int /*right*/) const {
    return (atomicAdd(calls, 1U) * 0x9E3779B1U >> 20U) % odds == 0;
  }
};

template <class Key>
std::vector<int> best_positions(const std::vector<Key>& input, int k, auto... layout) {
  const buffer<Key> keys{input};
  const buffer<int> order{static_cast<std::size_t>(k * (1 * ... * layout.count))};
  coop::topk_pairs(coop::device{}, keys, coop::indices, coop::discard, order, k, layout...);
  return order.to_host();
}

}  // namespace

TEST_CASE("top-k from the host takes every road, for floats") {
  check_topk_roads<float, indices_t, small>(longest, block_k);
  check_topk_roads<float, indices_t, small, unordered>(longest, block_k);
  check_topk_roads<__nv_bfloat16, no_value, smallest, with_groups>(longest, block_k);
}

TEST_CASE("top-k from the host takes every road, for other keys") {
  check_topk_roads<std::int8_t, blob<40>, small, unordered>(longest, block_k);
  check_topk_roads<double, indices_t, smallest, small>(longest, block_k / 2);
  check_topk_roads<unsigned, int, opaque, with_groups>(longest, block_k / 2);
  check_topk_roads<blob<48>, indices_t, small>(longest, block_k / 2);
}

TEST_CASE("top-k from the host is exact when samples mislead") {
  check_topk_roads<float, indices_t, reckless, unordered>(longest, block_k);
  for (int round = 0; round < 2 * pattern_count; ++round)
    check_topk_rows<float, indices_t, reckless, unordered>(2, 9000, round % 2 == 0 ? 30 : 900, round);
}

TEST_CASE("top-k reads its input once, whatever the keys' pattern") {
  skip_without_gpu();
  constexpr int count = 30'000;
  std::mt19937_64 random;
  const std::function<float(int)> patterns[] = {
      [](int index) { return static_cast<float>(index); },
      [](int index) { return static_cast<float>(-index); },
      [](int index) { return static_cast<float>(index % (count / 4)); },
      [](int index) { return static_cast<float>(index % (count / (3 * block_k))); },
      [&](int /*index*/) { return std::bit_cast<float>(0x3F800000U + static_cast<unsigned>(random() % 4)); },
      [&](int index) { return random() % 1000 == 0 ? static_cast<float>(index) : -INFINITY; },
      [](int index) { return static_cast<float>(index * 7 / count % 3); },
      [&](int /*index*/) { return random() % 2 == 0 ? 0.0F : -0.0F; }};
  for (const auto& pattern : patterns) {
    std::vector<float> input(count);
    std::ranges::transform(std::views::iota(0, count), input.begin(), pattern);
    CAPTURE(&pattern - patterns);
    CHECK(passes_over(input, 100) < 1.1);
    CHECK(passes_over(input, 700) < 1.1);
  }
}

TEST_CASE("top-k recovers from a sample that leaves too few or too many") {
  skip_without_gpu();
  for (const int k : {120, 700}) {
    for (const float base : {2.0F, -1000.0F}) {
      CAPTURE(k, base);
      CHECK(passes_over(against_sample(30'000, 1, base), k) > 2);
    }
  }
  // No round succeeds, and the last block counts.
  CHECK(passes_over(against_sample(30'000, 3, 2), 700) > 4);
  CHECK(passes_over(against_sample(30'000, 3, -1000), 700) > 4);
}

TEST_CASE("top-k with the default policy") {
  skip_without_gpu();
  int round = 0;
  for (const std::int64_t width : {31, 256, 257, 1024, 4096, 4097, 6144, 6145, 32768, 32769})
    check_topk_rows<float, indices_t>(2, width, width < 300 ? 32 : width < 5000 ? 128 : 2048, ++round);
  for (const std::int64_t width : {257, 897, 1024}) check_topk_rows<float, indices_t>(5, width, 16, ++round);
  check_topk_rows<float, indices_t>(1, 40'000, 2049, ++round);
  check_topk_rows<double, indices_t, unordered>(1, 50'000, 32, 0);
  std::vector<std::int64_t> lengths(520, 3);
  lengths.insert(lengths.begin() + 100, {32, 33, 0, 256, 257, -4, 1024, 1025, 4096, 4097, 40'000});
  check_topk_segments<float, indices_t>({lengths, 1}, 6, ++round);
  if (!coop::testing::on_emulator) check_topk_roads<float, indices_t>(32768, 2048);
}

TEST_CASE("top-k of segments that overlap") {
  skip_without_gpu();
  segment_plan windows{{9000}, 0};
  for (int row = 1; row < 14; ++row) {
    windows.begins.push_back(100 * row);
    windows.ends.push_back(9000 - row);
  }
  check_topk_segments<float, indices_t, small>(windows, 50, 0);
  check_topk_segments<float, indices_t, small>(windows, 200, 3);
}

TEST_CASE("top-k pads, and breaks ties by position") {
  skip_without_gpu();
  CHECK(best_positions<float>({7, -INFINITY, -INFINITY, -INFINITY}, 3) == std::vector{0, 1, 2});
  CHECK(best_positions(std::vector(128, NAN), 8) == make_values<int>(8));
  CHECK(best_positions<float>({4, 9}, 4) == std::vector{1, 0, -1, -1});
  CHECK(best_positions<float>({}, 2) == std::vector{-1, -1});
  CHECK(best_positions<float>({4, 9}, 0).empty());
  std::vector ones(100'000, 1.0F);
  ones.back() = 2;
  CHECK(best_positions(ones, 3) == std::vector{99'999, 0, 1});
  const buffer<int> offsets{std::vector{0, 3, 3, 5}};
  CHECK(best_positions<float>({3, 1, 2, 8, 9}, 2, coop::segments(offsets)) == std::vector{0, 2, -1, -1, 1, 0});
}

TEST_CASE("top-k leaves a bad row alone, and the next sync throws") {
  skip_without_gpu();
  const coop::device gpu;
  const buffer<float> keys{std::vector<float>{1, 2, 3, 4}};
  const auto positions = [&](const std::vector<int>& ends, const std::vector<int>& ks) {
    const buffer<int> order{std::vector{7, 7, 7, 7}};
    const buffer<int> begins{std::vector{0, 2}};
    const buffer<int> stored_ends{ends};
    const buffer<int> stored_ks{ks};
    coop::topk_pairs(gpu, keys, coop::indices, coop::discard, order, coop::at_most(2, stored_ks),
                     coop::segments(begins, stored_ends));
    CHECK_THROWS_WITH(gpu.sync(), ContainsSubstring("left alone"));
    return order.to_host();
  };
  CHECK(positions({2, 9}, {2, 2}) == std::vector{1, 0, 7, 7});
  CHECK(positions({2, 4}, {3, 1}) == std::vector{7, 7, 1, -1});
  CHECK(positions({2, 4}, {0, -1}) == std::vector{-1, -1, 7, 7});
  CHECK_NOTHROW(gpu.sync());
}

TEST_CASE("top-k leaves a bad row alone on the roads for long rows and results, in dirty scratch") {
  skip_without_gpu();
  constexpr int width = 5000;
  const coop::device gpu;
  const buffer<blob<48>> keys{make_values<blob<48>>(2 * width)};
  const buffer<int> offsets{std::vector{0, width, 3 * width}};
  for (const int k : {8, 300}) {
    const buffer<int> ks{std::vector{k, -1}};
    const buffer<int> order{std::vector(2 * k, 7)};
    std::vector expected(2 * k, 7);
    std::ranges::iota(expected.rend() - k, expected.rend(), width - k);
    const auto check_with = [&](auto... rest) {
      const buffer<char> scratch{std::vector<char>(1 << 20, 1)};
      coop::topk_pairs(gpu, keys, coop::indices, coop::discard, order, rest..., small{}, coop::scratch(scratch.span()));
      CHECK_THROWS_WITH(gpu.sync(), ContainsSubstring("left alone"));
      CHECK(order.to_host() == expected);
    };
    check_with(coop::at_most(k, ks), coop::rows(2, width));
    check_with(k, coop::segments(offsets));
  }
}

TEST_CASE("top-k refuses bad arguments before any work") {
  skip_without_gpu();
  const coop::device gpu;
  const auto input = make_values<float>(100);
  const buffer<float> keys{input};
  const buffer<int> order{make_values<int>(10)};
  const auto select = [&](auto&& from, auto&& to, auto... rest) {
    coop::topk_pairs(gpu, from, coop::indices, to, order, rest...);
  };
  CHECK_THROWS_WITH(select(keys, coop::discard, -1), ContainsSubstring("k is negative"));
  CHECK_THROWS_WITH(select(keys, coop::discard, 4, coop::rows(3, 30)), ContainsSubstring("10 items for 12 results"));
  CHECK_THROWS_WITH(select(keys, coop::discard, 1, coop::rows(4, 30)), ContainsSubstring("rows reach beyond"));
  CHECK_THROWS_WITH(select(keys, coop::discard, INT64_MAX, coop::rows(3, 30)), ContainsSubstring("larger than any"));
  CHECK_THROWS_WITH(select(keys, keys, 5), ContainsSubstring("keys_out overlaps keys"));
  CHECK_THROWS_WITH(select(keys, coop::discard, coop::at_most(2, order), coop::rows(3, 30)),
                    ContainsSubstring("10 counts for 3 rows"));
  CHECK_THROWS_WITH(select(coop::counted{keys.data(), (std::int64_t{1} << 32U) + 8}, coop::discard, 1),
                    ContainsSubstring("64-bit"));
  CHECK(keys.to_host() == input);
  CHECK(order.to_host() == make_values<int>(10));
}

TEST_CASE("top-k's scratch is within 2% of its keys and three times its outputs") {
  skip_without_gpu();
  const buffer<std::int64_t> memory{1};
  const auto check_shapes = [&]<class Key>(Key* keys) {
    for (const std::int64_t rows : {1, 7, 64, 190, 5000}) {
      for (std::int64_t width = 1000; rows * width < std::int64_t{1} << 34U; width = width * 5 / 2) {
        for (const std::int64_t k : {1, 50, 1024, 2048, 30'000}) {
          for (const auto& layout : {coop::rows(rows, width), coop::segments(coop::counted{memory.data(), rows + 1})}) {
            std::size_t bytes = 0;
            coop::topk_pairs(coop::device{}, coop::counted{keys, rows * width}, coop::indices,
                             coop::counted{keys, rows * k}, coop::counted{memory.data(), rows * k}, k, layout,
                             coop::scratch_size(bytes));
            // In arrays this long, an entry is larger than its outputs.
            const std::size_t result_bytes = sizeof(Key) == 4 && rows * width > UINT32_MAX ? 16 : sizeof(Key) + 8;
            const auto allowed = (4 << 20) + (rows * (8 + (width * sizeof(Key) / 50) + (3 * k * result_bytes)));
            CAPTURE(sizeof(Key), rows, width, k, layout.is_rows);
            REQUIRE(bytes <= allowed);
          }
        }
      }
    }
  };
  check_shapes(reinterpret_cast<float*>(memory.data()));
  check_shapes(reinterpret_cast<std::int8_t*>(memory.data()));
  check_shapes(reinterpret_cast<double*>(memory.data()));
}

TEST_CASE("top-k with a broken comparator stays within its row") {
  skip_without_gpu();
  const buffer<unsigned> calls{std::vector{0U}};
  for (const int odds : {1, 2, 50}) {
    for (const auto& [count, k] : {std::pair{200, 8}, {1000, 60}, {9000, 20}, {9000, 300}}) {
      const buffer<int> keys{make_values<int>(count)};
      const buffer<int> values{make_values<int>(count)};
      const buffer<int> found{static_cast<std::size_t>(k)};
      coop::topk_pairs(coop::device{}, keys, values, coop::discard, found, k, coop::by(erratic{calls.data(), odds}),
                       with_groups{});
      CHECK(std::ranges::all_of(found.to_host(), [end = count](int each) { return 0 <= each && each < end; }));
    }
  }
}

TEST_CASE("top-k reads rows and segments about once, however many they are") {
  skip_without_gpu();
  constexpr std::int64_t width = 8000;
  for (const auto& [count, k] : {std::pair{3, 20}, {7, 400}, {12, 20}, {12, 400}}) {
    const auto plan = segment_plan::of_rows(count, width, 0);
    const auto input = keys_of_round<float>(plan.items, static_cast<int>(pattern::sorted));
    const buffer<std::int64_t> begins{plan.begins};
    const buffer<std::int64_t> ends{plan.ends};
    CAPTURE(count, k);
    CHECK(passes_with(input, plan, coop::rows(count, width), k) < 1.5);
    CHECK(passes_with(input, plan, coop::segments(begins, ends), k) < 1.5);
  }
}

TEST_CASE("a block that draws several keys for each sample is not misled by sorted runs") {
  skip_without_gpu();
  constexpr int width = 16'384;
  const auto plan = segment_plan::of_rows(9, width, 0);
  std::vector<float> input(plan.items);
  std::ranges::generate(input, [index = 0]() mutable { return static_cast<float>(index++ % (width / 16)); });
  CHECK(passes_with(input, plan, coop::rows(9, width), 100) < 2);
}
