// The key distributions that every case is timed on.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string_view>
#include <type_traits>
#include <vector>

#include "contest.hpp"

namespace bench {

enum class distribution : unsigned char {
  uniform,
  normal,
  few_distinct,
  all_equal,
  sorted,
  reversed,
  zipf,
  shared_prefix,
  heavy_tail,
  hashed_zipf,
  two_fields,
};

inline constexpr std::array<std::string_view, 11> distribution_names{
    "uniform", "normal",        "few_distinct", "all_equal",   "sorted",    "reversed",
    "zipf",    "shared_prefix", "heavy_tail",   "hashed_zipf", "two_fields"};

inline std::uint64_t hashed(std::uint64_t number) {
  number = (number + 1) * 0x9E3779B97F4A7C15U;
  return (number ^ (number >> 29U)) * 0xBF58476D1CE4E5B9U;
}

/// One number of type `Number`, unsigned or float.
template <class Number>
Number draw(distribution shape, std::mt19937_64& random) {
  constexpr bool is_float = std::is_floating_point_v<Number>;
  constexpr int bits = 8 * sizeof(Number);
  const auto spread = [](std::uint64_t word) {
    return is_float ? static_cast<Number>((static_cast<double>(word) * 0x1p-63) - 1)
                    : static_cast<Number>(word >> (64 - bits));
  };
  // The chance of k falls as 1/k.
  const auto zipf = [&](int top_bit) {
    return static_cast<std::uint64_t>(std::exp2(std::uniform_real_distribution<double>{0, top_bit - 0.001}(random)));
  };

  switch (shape) {
    case distribution::normal: {
      const double sample = std::normal_distribution<double>{}(random);
      return static_cast<Number>(is_float ? sample : std::ldexp(sample + 8, bits - 4));
    }
    case distribution::few_distinct:
      return spread(hashed(random() % 16));
    case distribution::all_equal:
      return spread(hashed(0));
    case distribution::zipf:
      return static_cast<Number>(zipf(20));
    case distribution::shared_prefix:
      return spread(0xDA7A000000000000U | (random() >> 16U));
    case distribution::heavy_tail:
      return static_cast<Number>(zipf(bits));
    case distribution::hashed_zipf:
      return spread(hashed(zipf(20)));
    case distribution::two_fields:
      return static_cast<Number>(((random() % 200) << (bits / 2)) | (random() % 1000));
    default:
      return spread(random());
  }
}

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
    const auto number = draw<decltype(number_in(key))>(shape, random);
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
