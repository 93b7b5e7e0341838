// The tiles of keys that sorts in groups are timed on.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "../distributions.hpp"
#include "contest.hpp"

namespace bench {

template <class Key>
auto number_in(const Key& key) {
  if constexpr (std::is_same_v<Key, record>) {
    return key.key;
  } else {
    return key;
  }
}

/// `count` keys, in tiles of `tile_items`.
template <class Key>
std::vector<Key> make_keys(distribution shape, std::size_t count, int tile_items) {
  std::mt19937_64 random{static_cast<std::uint64_t>(shape)};
  std::vector<Key> keys(count);
  for (Key& key : keys) {
    const auto number = draw<decltype(number_in(key))>(shape, random());
    if constexpr (std::is_same_v<Key, record>) {
      key = {number, hashed(number)};
    } else {
      key = number;
    }
  }
  if (shape == distribution::sorted || shape == distribution::reversed) {
    for (auto tile = keys.begin(); tile != keys.end(); tile += tile_items) {
      std::ranges::sort(tile, tile + tile_items, {}, number_in<Key>);
      if (shape == distribution::reversed) std::reverse(tile, tile + tile_items);
    }
  }
  return keys;
}

}  // namespace bench
