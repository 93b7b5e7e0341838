// Trials on tiles of keys, each tile of a pattern of its own.
#pragma once

#include "group_sort.cuh"
#include "trial.cuh"

namespace test {

template <class Key, class Trial>
std::vector<Key> keys_for(Trial& trial) {
  auto keys = make_keys<Key>(pattern{}, trial.items, trial.random);
  for (const tile& own : trial.tiles) {
    const auto drawn = make_keys<Key>(static_cast<pattern>(trial.random() % pattern_count), own.size, trial.random);
    std::copy(drawn.begin(), drawn.end(), keys.begin() + own.first);
  }
  return keys;
}

/// Each tile's `value_at` its positions.
template <class Value, class Trial>
std::vector<Value> values_for(const Trial& trial) {
  auto values = make_values<Value>(trial.items);
  for (const tile& own : trial.tiles) std::ranges::copy(make_values<Value>(own.size), values.begin() + own.first);
  return values;
}

template <class... Options>
int valid_in(const tile& own) {
  return has<partial, Options...> ? own.valid : own.size;
}

/// The values argument of a call on pairs: a stand-in, or else the items in memory.
template <int Items, class Value, class Group>
__device__ auto values_argument(const Group& group, const stored_value<Value>* values) {
  if constexpr (std::is_empty_v<Value>) {
    return Value{};
  } else {
    return coop::load<Items>(group, values, coop::direct);
  }
}

/// The positions below `count`, in the stable order of `less`, which compares two of them.
template <class Less>
std::vector<int> positions_in_order(int count, Less less) {
  std::vector<int> order(count);
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, less);
  return order;
}

/// A key's bytes with its value's.
template <class Key, class Value>
auto pair_bytes(const Key& key, const Value& value) {
  if constexpr (std::is_empty_v<Value>) {
    return bytes_of(key);
  } else {
    return std::pair{bytes_of(key), bytes_of(value)};
  }
}

}  // namespace test
