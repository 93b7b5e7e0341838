// One property test for every group sort: many tiles, of every pattern and of lengths at every edge, in one launch.
#pragma once

#include "shapes.cuh"
#include "sorted.hpp"

namespace test {

template <class Option>
__device__ Option make_option(int valid_items) {
  if constexpr (std::is_same_v<Option, partial>) {
    return coop::valid_items(valid_items);
  } else {
    return {};
  }
}

template <int Items, class Value, class... Options, class Group, class Key>
__device__ void sort_in_place(const Group& group, Key* keys, stored_value<Value>* values, int length) {
  const auto own_keys = coop::load<Items>(group, keys, coop::direct);
  const auto store = [&](const auto& sorted) {
    coop::store(group, keys, sorted.keys, coop::direct);
    coop::store(group, values, sorted.values, coop::direct);
  };
  if constexpr (std::is_same_v<Value, coop::no_value>) {
    coop::store(group, keys, coop::merge_sort_keys(group, own_keys, make_option<Options>(length)...), coop::direct);
  } else if constexpr (std::is_same_v<Value, coop::indices_t>) {
    store(coop::merge_sort_pairs(group, own_keys, coop::indices, make_option<Options>(length)...));
  } else {
    store(coop::merge_sort_pairs(group, own_keys, coop::load<Items>(group, values, coop::direct),
                                 make_option<Options>(length)...));
  }
}

template <class Shape, int Items, class Key, class Value, class... Options>
__global__ void __launch_bounds__(Shape::block_threads)
    sort_tiles(Key* keys, stored_value<Value>* values, const int* lengths) {
  const int first = Shape::index() * Shape::threads * Items;
  sort_in_place<Items, Value, Options...>(Shape::make(), keys + first, values + first, lengths[Shape::index()]);
}

template <class Key, class Value, class... Options>
void check_tiles(void (*kernel)(Key*, Value*, const int*), int block_threads, int threads, int items) {
  skip_without_gpu();
  const int tile_items = threads * items;
  const int groups = block_threads / threads;
  const int rounds = has<partial, Options...> ? 3 : 2;
  const int blocks = ((pattern_count * rounds * (coop::testing::on_emulator ? 1 : 8)) + groups - 1) / groups;

  std::mt19937_64 random{static_cast<std::uint64_t>(tile_items)};
  const std::vector<Value> tile_values = make_values<Value>(tile_items);
  std::vector<Key> keys;
  std::vector<Value> values;
  std::vector<int> lengths;
  for (int tile = 0; tile < blocks * groups; ++tile) {
    const auto tile_keys = make_keys<Key>(static_cast<pattern>(tile % pattern_count), tile_items, random);
    keys.insert(keys.end(), tile_keys.begin(), tile_keys.end());
    values.insert(values.end(), tile_values.begin(), tile_values.end());
    const int edges[] = {0, 1, tile_items - 1, tile_items, tile_items / 2, std::min(items + 1, tile_items)};
    const int length = tile % 3 == 0 ? edges[tile / 3 % 6] : static_cast<int>(random() % (tile_items + 1));
    lengths.push_back(has<partial, Options...> ? length : tile_items);
  }

  const coop::testing::buffer<Key> device_keys{keys};
  const coop::testing::buffer<Value> device_values{values};
  const coop::testing::buffer<int> device_lengths{lengths};
  coop::testing::launch(kernel, blocks, block_threads, device_keys.data(), device_values.data(), device_lengths.data());

  const auto sorted_keys = device_keys.to_host();
  const auto sorted_values = device_values.to_host();
  for (int tile = 0; tile < blocks * groups; ++tile) {
    const auto first = keys.begin() + (tile * tile_items);
    CAPTURE(threads, items, tile, tile % pattern_count, lengths[tile]);
    REQUIRE(fault_in_sort<Options...>(std::vector<Key>(first, first + lengths[tile]), sorted_keys, sorted_values,
                                      first - keys.begin()) == "");
  }
}

template <class Shape, int Items, class Key, class Value = coop::no_value, class... Options>
void check_sort() {
  INFO(__PRETTY_FUNCTION__);
  check_tiles<Key, stored_value<Value>, Options...>(sort_tiles<Shape, Items, Key, Value, Options...>,
                                                    Shape::block_threads, Shape::threads, Items);
}

template <class Shape, int Items, left_to_real_runs Key, class Value = coop::no_value, class... Options>
void check_sort() {}

}  // namespace test
