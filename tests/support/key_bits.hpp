// Keys as strings of bits, spelled out here as the reference for radix operations.
#pragma once

#include <bitset>
#include <string>

#include <cuda/std/type_traits>

#include "keys.hpp"

namespace test {

/// A float's stored bits, as the manual reorders them.
inline std::string float_bits(std::string bits, bool is_nan) {
  if (is_nan) return bits.assign(bits.size(), '1');
  if (bits[0] == '1' && bits.rfind('1') > 0) {
    for (char& bit : bits) bit = bit == '0' ? '1' : '0';
  } else {
    bits[0] = '1';
  }
  return bits;
}

/// A key's bits as the manual defines them, from the highest.
template <class Key>
std::string bits_of(const Key& key) {
  if constexpr (std::is_same_v<Key, reading>) {
    return bits_of(key.sensor) + bits_of(key.value) + bits_of(key.time);
  } else {
    std::string bits;
    for (const unsigned char byte : bytes_of(key)) bits.insert(0, std::bitset<8>{byte}.to_string());
    if constexpr (is_float<Key>) {
      bits = float_bits(bits, std::isnan(static_cast<float>(key)));
    } else if (std::is_enum_v<Key> || cuda::std::is_signed_v<Key>) {
      bits[0] = bits[0] == '1' ? '0' : '1';
    }
    return bits;
  }
}

template <class Key>
constexpr int bit_count = std::is_same_v<Key, reading> ? 104 : 8 * sizeof(Key);

template <class Key>
std::vector<std::string> ranges_of(const std::vector<Key>& keys, int begin, int end) {
  const auto range_of = [=](const Key& key) { return bits_of(key).substr(bit_count<Key> - end, end - begin); };
  std::vector<std::string> ranges(keys.size());
  std::ranges::transform(keys, ranges.begin(), range_of);
  return ranges;
}

}  // namespace test
