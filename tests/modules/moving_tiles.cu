// load, store and exchange, on every kind of group.
#include "support/trial.cuh"

using coop::testing::buffer;
using namespace test;

namespace {

constexpr int fill = 99;
constexpr int untouched = 77;

/// Loads in each way and stores directly, then the other way round.
template <class T, int Items, class... Methods>
struct copy_tiles {
  static constexpr int results = 3 * (sizeof...(Methods) + 1);
  const T* from;
  T* out;
  int stride;

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    T* next = out + own.first;
    const auto copy = [&](auto... method) {
      const auto plain = coop::load<Items>(group, from + own.first, coop::direct);
      coop::store(group, next,
                  coop::load<Items>(group, from + own.first, method..., coop::valid_items(own.valid, +fill)),
                  coop::direct);
      coop::store(group, next + stride, plain, coop::valid_items(own.valid), method...);
      coop::store(group, next + (2 * stride), coop::load<Items>(group, from + own.first, method...), method...);
      next += 3 * stride;
    };
    copy();
    (copy(Methods{}), ...);
  }
};

template <class Carving, class T, int Items>
void check_copies() {
  using coop::transfer_method;
  using body =
      copy_tiles<T, Items, coop::method_t<transfer_method::vectorised>, coop::method_t<transfer_method::transposed>>;
  for_trials<Carving, Items>([](auto& trial) {
    const auto items = trial.fill([](int index) { return static_cast<T>(index * 3); });
    const int stride = (trial.items + 15) / 16 * 16;
    const buffer<T> from{items};
    const buffer<T> out{std::vector<T>(body::results * stride, untouched)};
    trial.run(body{from.data(), out.data(), stride});

    std::vector<T> expected(out.size(), untouched);
    for (int result = 0; result < body::results; ++result) {
      for (const tile& own : trial.tiles) {
        const auto first = expected.begin() + (result * stride) + own.first;
        if (result % 3 == 0) std::fill_n(first, own.size, fill);
        std::copy_n(items.begin() + own.first, result % 3 == 2 ? own.size : own.valid, first);
      }
    }
    const auto found = out.to_host();
    REQUIRE((std::ranges::mismatch(found, expected).in1 - found.begin()) / stride == body::results);
  });
}

template <class T, int Items>
struct rearrange {
  static constexpr int results = 6;
  const T* from;
  const long long* ranks;
  T* out;
  int stride;

  template <class Group>
  __device__ void operator()(const Group& group, tile own) const {
    const auto put = [&](int result, const auto& data, auto... options) {
      coop::store(group, out + (result * stride) + own.first, data, options...);
    };
    const auto blocked = coop::load<Items>(group, from + own.first, coop::direct);
    const auto striped = coop::load<Items>(group, from + own.first, coop::striped);
    const auto scatter = coop::scatter(coop::load<Items>(group, ranks + own.first, coop::direct));
    put(0, coop::exchange(group, blocked, coop::to_striped), coop::striped);
    put(1, coop::exchange(group, striped, coop::to_blocked), coop::direct);
    put(2, coop::exchange(group, blocked, scatter), coop::direct);
    put(3, coop::exchange(group, blocked, scatter, coop::striped), coop::striped);
    put(4, coop::load<Items>(group, from + own.first, coop::striped, coop::valid_items(own.valid)), coop::direct);
    put(5, striped, coop::striped, coop::valid_items(own.valid));
  }
};

template <class Carving, class T, int Items>
void check_exchanges() {
  using body = rearrange<T, Items>;
  for_trials<Carving, Items>([](auto& trial) {
    const auto items = trial.fill([](int index) { return static_cast<T>(index + 1); });
    std::vector<long long> ranks(trial.items);
    std::vector<T> expected(body::results * trial.items, untouched);
    for (const tile& own : trial.tiles) {
      const auto first = ranks.begin() + own.first;
      std::ranges::iota(first, first + own.size, 0);
      std::shuffle(first, first + own.size, trial.random);
      const auto at = [&](int result, long long position) -> T& {
        return expected[(result * trial.items) + own.first + position];
      };
      for (int position = 0; position < own.size; ++position) {
        const T item = items[own.first + position];
        const int threads = own.size / Items;
        at(0, position) = at(1, position) = at(2, first[position]) = at(3, first[position]) = item;
        at(4, (position % threads * Items) + (position / threads)) = position < own.valid ? item : 0;
        if (position < own.valid) at(5, position) = item;
      }
    }
    const buffer<T> from{items};
    const buffer<long long> device_ranks{ranks};
    const buffer<T> out{std::vector<T>(expected.size(), untouched)};
    trial.run(body{from.data(), device_ranks.data(), out.data(), trial.items});
    const auto found = out.to_host();
    REQUIRE((std::ranges::mismatch(found, expected).in1 - found.begin()) / trial.items == body::results);
  });
}

/// The input ends with its valid items, so that the emulator's guard is right behind them.
__global__ void widen_prefix(const short* from, int length, int* to) {
  const coop::this_block<64> block;
  coop::store(block, cuda::std::reverse_iterator{to + (64 * 7)}, coop::load<7>(block, from, coop::valid_items(length)));
}

/// Each thread touches only the positions of its own items, with no sync.
__global__ void reread_own_items(int* tile) {
  constexpr int items = 7;
  const coop::this_block<64> block;
  int* own = tile + (block.rank() * items);
  for (int index = 0; index < items; ++index) own[index] = (block.rank() * items) + index;
  auto loaded = coop::load<items>(block, tile);
  for (int& item : loaded) item += 1000;
  coop::store(block, tile, loaded);
  for (int index = 0; index < items; ++index) own[index] += 1000;
}

}  // namespace

TEST_CASE("by default, a thread needs no sync between a load or a store and its own accesses to its items") {
  skip_without_gpu();
  std::vector<int> expected(448);
  std::ranges::iota(expected, 2000);
  const buffer<int> tile{448};
  coop::testing::launch(reread_own_items, 1, 64, tile.data());
  CHECK(tile.to_host() == expected);
}

TEMPLATE_TEST_CASE("every way to load and store moves the valid items and no others, at any alignment", "",
                   TEST_CARVINGS) {
  check_copies<TestType, int, 4>();
}

TEST_CASE("loads and stores take any width and number of items") {
  check_copies<whole_block<128>, int, 16>();
  check_copies<whole_block<64>, unsigned char, 11>();
  check_copies<whole_warp, double, 6>();
  check_copies<warp_pairs, short, 24>();
  check_copies<any_threads, int, 8>();
  check_copies<whole_block<512>, int, 11>();
  check_copies<whole_block<256>, double, 20>();
}

TEMPLATE_TEST_CASE("exchange and striped access put every item in its place", "", TEST_CARVINGS) {
  check_exchanges<TestType, int, 3>();
}

TEST_CASE("exchange takes any width and number of items") {
  check_exchanges<whole_block<128>, int, 16>();
  check_exchanges<eight_lanes, short, 16>();
  check_exchanges<any_threads, double, 4>();
  check_exchanges<cluster_of_three, int, 24>();
}

TEST_CASE("load and store take iterators and other types, and no array that they would copy") {
  STATIC_CHECK(!coop::tile_iterator<cuda::std::array<int, 32>>);
  skip_without_gpu();
  for (const int length : {0, 8, 224, 440, 448}) {
    std::vector<short> items(length);
    std::ranges::iota(items, 1);
    const buffer<short> from{items};
    const buffer<int> to{448};
    coop::testing::launch(widen_prefix, 1, 64, from.data(), length, to.data());
    items.resize(448);
    CHECK(to.to_host() == std::vector<int>(items.rbegin(), items.rend()));
  }
}
