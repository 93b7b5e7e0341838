// Top-k of a tile and of a stream, against the head of std::stable_sort.
#include <bit>
#include <limits>

#include "support/keyed_trial.cuh"

using coop::at_most_t;
using coop::fixed_t;
using coop::indices_t;
using coop::no_value;
using coop::testing::buffer;
using namespace test;

namespace {

/// A k of the form `Count` for a tile. It depends on the tile alone, so that siblings differ.
template <class Count>
__host__ __device__ int k_for(tile own) {
  if constexpr (requires { Count::value; }) {
    return Count::value;
  } else {
    const int most = own.size < coop::detail::k_of<Count>::most ? own.size : coop::detail::k_of<Count>::most;
    const unsigned salt = own.first + own.valid;
    return pick(salt, 1, 8) == 0 ? most : pick(salt, 2, 1 + (most >> (2 * pick(salt, 3, 3))));
  }
}

template <class Count>
__device__ Count make_count(tile own) {
  if constexpr (requires { Count::value; }) {
    return {};
  } else {
    return Count{k_for<Count>(own)};
  }
}

template <class Key, class Value>
struct arrays {
  const Key* keys;
  const Value* values;
  Key* best_keys;
  Value* best_values;

  template <class Group, class Result>
  __device__ void put(const Group& group, int first, const Result& best, int k) const {
    coop::store(group, best_keys + first, best.keys, coop::direct, coop::valid_items(k));
    coop::store(group, best_values + first, best.values, coop::direct, coop::valid_items(k));
  }
};

template <int Items, class Key, class Value, class Count, class... Options>
struct select_from_tile : arrays<Key, stored_value<Value>> {
  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    const auto best = coop::topk_pairs(group, coop::load<Items>(group, this->keys + own.first, coop::direct),
                                       values_argument<Items, Value>(group, this->values + own.first),
                                       make_count<Count>(own), make_option<Options>(own.valid)...);
    this->put(group, own.first, best, k_for<Count>(own));
  }
};

/// Feeds the valid items in `Tiles` tiles, of which the last are partial or empty.
template <int Tiles, int Items, class Key, class Value, class Count, class... Options>
struct select_from_stream : arrays<Key, stored_value<Value>> {
  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    auto stream = coop::topk_stream<Key, Value>(group, make_count<Count>(own), Options{}...);
    for (int first = 0; first < own.size; first += own.size / Tiles) {
      const auto valid = coop::valid_items(max(0, min(own.valid - first, own.size / Tiles)));
      const auto keys = coop::load<Items>(group, this->keys + own.first + first, coop::direct);
      if constexpr (std::is_empty_v<Value>) {
        stream.feed(keys, valid);
      } else {
        stream.feed(keys, coop::load<Items>(group, this->values + own.first + first, coop::direct), valid);
      }
    }
    this->put(group, own.first, stream.best(), k_for<Count>(own));
  }
};

template <class Body, class Carving, int Items, class Key, class Value, class Count, class... Options>
void check_selections() {
  INFO(__PRETTY_FUNCTION__);
  using value = stored_value<Value>;
  for_trials<Carving, Items>([](auto& trial) {
    const auto keys = keys_for<Key>(trial);
    const buffer<Key> device_keys{keys};
    const buffer<value> device_values{values_for<value>(trial)};
    const buffer<Key> best_keys(trial.items);
    const buffer<value> best_values(trial.items);
    trial.run(Body{{device_keys.data(), device_values.data(), best_keys.data(), best_values.data()}});

    const auto found_keys = best_keys.to_host();
    const auto found_values = best_values.to_host();
    const value no_such = std::is_same_v<Value, indices_t> ? value_at<value>(SIZE_MAX) : zeros<value>();
    for (const tile& own : trial.tiles) {
      const auto given = slice(keys, own.first, valid_in<Options...>(own));
      const auto order = positions_in_order(static_cast<int>(given.size()), [&](int left, int right) {
        return has<smallest, Options...> ? expected_less<Options...>(given[left], given[right])
                                         : expected_less<Options...>(given[right], given[left]);
      });
      const int k = k_for<Count>(own);
      const int chosen = std::min(k, static_cast<int>(order.size()));
      std::vector expected(k, pair_bytes(padding_key<Key, Options...>(), no_such));
      auto found = expected;
      for (int place = 0; place < k; ++place) {
        if (place < chosen) expected[place] = pair_bytes(given[order[place]], value_at<value>(order[place]));
        found[place] = pair_bytes(found_keys[own.first + place], found_values[own.first + place]);
      }
      if constexpr (has<unordered, Options...>) {
        std::sort(expected.begin(), expected.begin() + chosen);
        std::sort(found.begin(), found.begin() + chosen);
      }
      CAPTURE(own.size, own.valid);
      REQUIRE(std::ranges::mismatch(found, expected).in1 - found.begin() == k);
    }
  });
}

template <class Carving, int Items, class Key, class Value, class Count, class... Options>
void check_topk() {
  check_selections<select_from_tile<Items, Key, Value, Count, Options...>, Carving, Items, Key, Value, Count,
                   Options...>();
}

template <class Carving, int Items, class Key, class Value, class Count, class... Options>
void check_stream() {
  constexpr int tiles = 7;
  check_selections<select_from_stream<tiles, Items, Key, Value, Count, Options...>, Carving, tiles * Items, Key, Value,
                   Count, partial, Options...>();
}

/// The indices of the best `k` of a row of at most 128, and behind them its keys.
__global__ void select_from_row(const float* row, int length, int k, int* indices, float* keys) {
  const coop::this_block<32> block;
  const auto valid = coop::valid_items(length);
  const auto best =
      coop::topk_pairs(block, coop::load<4>(block, row, valid), coop::indices, coop::at_most<8>(k), valid);
  static_assert(decltype(best.keys)::size() == 1);
  coop::store(block, indices, best.values, coop::valid_items(k));
  coop::store(block, keys, coop::topk_keys(block, coop::load<4>(block, row, valid), k, coop::valid_items(length, 0.5F)),
              coop::valid_items(k));
}

__global__ void stream_ones(int length, int* indices, int* keys) {
  const coop::this_block<64> block;
  auto pairs = coop::topk_stream<int, indices_t>(block, coop::fixed<3>);
  auto alone = coop::topk_stream<int>(block, coop::fixed<3>);
  for (int first = 0; first < length; first += 64 * 8) {
    int ones[8];
    for (int index = 0; index < 8; ++index) ones[index] = first + (block.rank() * 8) + index == length - 1 ? 2 : 1;
    pairs.feed(ones, coop::valid_items(min(length - first, 64 * 8)));
    alone.feed(ones);
  }
  coop::store(block, indices, pairs.best().values, coop::valid_items(3));
  coop::store(block, keys, alone.best(), coop::valid_items(3));
}

}  // namespace

TEMPLATE_TEST_CASE("every kind of group selects the best k, with ties to the lowest index", "", TEST_SORTING_CARVINGS) {
  check_topk<TestType, 3, float, indices_t, int, partial>();
  check_topk<TestType, 3, int, double, at_most_t<1>, smallest>();
}

TEST_CASE("a warp selects a few of its keys") {
  check_topk<whole_warp, 8, float, indices_t, fixed_t<8>>();
  check_topk<whole_warp, 16, __nv_bfloat16, int, at_most_t<64>, unordered, partial>();
  check_topk<whole_warp, 1, float, indices_t, fixed_t<0>>();
  check_topk<whole_warp, 4, bool, indices_t, fixed_t<5>, smallest, partial>();
  check_topk<blockless<coop::this_warp<>>, 8, unsigned, int, fixed_t<8>, partial>();
  check_topk<five_lanes, 4, double, indices_t, at_most_t<7>>();
}

TEST_CASE("a block selects any number of its keys") {
  check_topk<whole_block<256>, 16, float, indices_t, fixed_t<64>>();
  check_topk<whole_block<128>, 8, unsigned, no_value, fixed_t<512>, smallest>();
  check_topk<whole_block<128>, 5, std::int64_t, blob<12>, int, unordered, partial>();
  check_topk<whole_block<64>, 32, std::int8_t, indices_t, at_most_t<40>, smallest, partial>();
  check_topk<whole_block<20>, 4, double, no_value, int>();
}

TEST_CASE("top-k takes a comparator, and keys of any type") {
  check_topk<whole_block<64>, 4, unsigned, indices_t, fixed_t<70>, opaque, partial>();
  check_topk<whole_warp, 2, reading, indices_t, at_most_t<9>, smallest>();
  check_topk<whole_cluster<32, 4, 4>, 4, float, int, fixed_t<130>, partial>();
}

TEST_CASE("a stream keeps the best k of all its tiles") {
  check_stream<whole_warp, 4, float, indices_t, fixed_t<8>>();
  check_stream<whole_block<64>, 4, std::uint64_t, int, at_most_t<100>, smallest>();
  check_stream<eight_lanes, 1, unsigned, indices_t, at_most_t<11>, opaque>();
}

TEST_CASE("real keys beat the padding that equals them, NaNs tie, and a short row is padded") {
  skip_without_gpu();
  const auto select = [](const std::vector<float>& row, int k) {
    const buffer<float> device_row{row};
    const buffer<int> indices(k);
    const buffer<float> keys(k);
    coop::testing::launch(select_from_row, 1, 32, device_row.data(), static_cast<int>(row.size()), k, indices.data(),
                          keys.data());
    return std::pair{indices.to_host(), keys.to_host()};
  };
  CHECK(select({7, -INFINITY, -INFINITY, -INFINITY}, 3).first == std::vector{0, 1, 2});
  CHECK(select(std::vector(128, NAN), 8).first == std::vector{0, 1, 2, 3, 4, 5, 6, 7});
  CHECK(select({0.0F, -0.0F, 0.0F, -1}, 4).first == std::vector{0, 1, 2, 3});
  CHECK(select({4, 9}, 4) == std::pair{std::vector{1, 0, -1, -1}, std::vector{9.0F, 4.0F, 0.5F, 0.5F}});
}

TEST_CASE("ties at a stream's threshold go to the lowest indices") {
  skip_without_gpu();
  const buffer<int> indices{3};
  const buffer<int> keys{3};
  coop::testing::launch(stream_ones, 1, 64, 100'000, indices.data(), keys.data());
  CHECK(indices.to_host() == std::vector{99'999, 0, 1});
  CHECK(keys.to_host() == std::vector{2, 1, 1});
}
