// Keys of every type for the tests, and a reference for their order that shares nothing with coop's.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <tuple>
#include <type_traits>
#include <vector>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace test {

enum class level : std::int16_t {};

/// An aggregate with nothing written for it, and with padding.
struct reading {
  std::uint8_t sensor;
  float value;
  std::int64_t time;
};

/// A key or value of any size. It has no default constructor, and is ordered by its first word alone.
template <int Bytes>
struct blob {
  std::uint32_t words[Bytes / 4];

  explicit blob(std::uint64_t seed) {
    for (int index = 0; index < Bytes / 4; ++index)
      words[index] = static_cast<std::uint32_t>(seed >> (index == 0 ? 32 : 0)) + index;
  }
  __host__ __device__ bool operator<(const blob& other) const { return words[0] < other.words[0]; }
};

template <class T>
inline constexpr bool is_float =
    std::is_floating_point_v<T> || std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
bool reference_less(const T& left, const T& right) {
  if constexpr (is_float<T>) {
    using wide = std::conditional_t<sizeof(T) == 8, double, float>;
    return !std::isnan(static_cast<wide>(left)) &&
           (std::isnan(static_cast<wide>(right)) || static_cast<wide>(left) < static_cast<wide>(right));
  } else if constexpr (std::is_same_v<T, reading>) {
    if (left.sensor != right.sensor) return left.sensor < right.sensor;
    if (reference_less(left.value, right.value)) return true;
    return !reference_less(right.value, left.value) && left.time < right.time;
  } else {
    return left < right;
  }
}

/// An item's bytes, less any padding.
template <class T>
auto bytes_of(const T& item) {
  if constexpr (std::is_same_v<T, reading>) {
    return std::tuple{item.sensor, bytes_of(item.value), item.time};
  } else {
    std::array<unsigned char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), static_cast<const void*>(&item), sizeof(T));
    return bytes;
  }
}

/// The key whose leading bits are `high` and whose trailing bits are `low`.
template <class T>
T make_key(std::uint64_t high, std::uint64_t low = 0) {
  if constexpr (std::is_same_v<T, bool>) {
    return ((high >> 63U) ^ low) % 2 == 1;
  } else if constexpr (std::is_same_v<T, reading>) {
    return {static_cast<std::uint8_t>(high >> 63U), make_key<float>(high << 1U), static_cast<std::int64_t>(low) - 2};
  } else if constexpr (std::is_trivially_default_constructible_v<T> || is_float<T>) {
    const __uint128_t bits = ((__uint128_t{high} << 64U) >> (128 - (8 * sizeof(T)))) ^ low;
    T key;
    std::memcpy(static_cast<void*>(&key), &bits, sizeof(T));
    return key;
  } else {
    return T{high ^ low};
  }
}

template <class T>
T small_key(int number) {
  if constexpr (is_float<T>) {
    return static_cast<T>(static_cast<float>(number) / 8);
  } else if constexpr (std::is_class_v<T>) {
    return make_key<T>(0, number);
  } else {
    return static_cast<T>(number);
  }
}

enum class pattern : unsigned char {
  uniform,
  few_distinct,
  all_equal,
  sorted,
  reversed,
  extremes,     ///< Zeros, infinities and NaNs of both signs; the least and greatest integers.
  narrow,       ///< Keys that share their leading bits.
  around_zero,  ///< Small numbers of both signs.
  packed,       ///< Two small numbers, side by side.
  long_tail,    ///< Numbers of every magnitude and both signs.
  close_pairs,  ///< A wide range, in which some keys differ only in their last bits,
  one_crowd,    ///< or two do, from a key that a tenth of them have,
  crowds,       ///< or all do.
};
inline constexpr int pattern_count = 13;

/// One of `count` keys. `salt` is the same for them all.
template <class T>
T draw_key(pattern shape, std::size_t count, std::uint64_t salt, std::mt19937_64& random) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  constexpr std::uint64_t infinity = sizeof(T) == 8              ? 0x7FF0ULL << 48U
                                     : std::is_same_v<T, __half> ? 0x7C00ULL << 48U
                                                                 : 0x7F80ULL << 48U;
  constexpr std::uint64_t extremes[] = {0, sign, sign - 1, ~std::uint64_t{0}, infinity, sign | infinity};
  const auto one_of = [&](std::size_t choices) { return ((random() % choices) + salt) * 0x9E3779B97F4A7C15U; };
  switch (shape) {
    case pattern::few_distinct:
      return make_key<T>(one_of(5));
    case pattern::all_equal:
      return make_key<T>(salt);
    case pattern::extremes:
      return make_key<T>(extremes[random() % 6], random() % 4 == 0 ? 1 : 0);
    case pattern::narrow:
      return make_key<T>(salt, random() >> (64 - (salt % 60) - 1) >> (sizeof(T) < 8 ? 40 : 0));
    case pattern::around_zero:
      return small_key<T>(static_cast<int>(random() % (2 * count)) - static_cast<int>(salt % count));
    case pattern::packed:
      return make_key<T>((random() % (2 + (salt % 3))) << (sizeof(T) == 8 ? 32U : 48U), random() % 100);
    case pattern::long_tail:
      return make_key<T>((random() >> (random() % 64)) ^ (random() % 8 == 0 ? ~std::uint64_t{0} : 0));
    case pattern::close_pairs:
      return make_key<T>(one_of(2 * count), random() % 4);
    case pattern::one_crowd:
      return make_key<T>(random() % count < 2 || random() % 10 == 0 ? salt : random(), random() % count < 2 ? 1 : 0);
    case pattern::crowds:
      return make_key<T>(one_of(3), random() % 16);
    default:
      return make_key<T>(random(), random());
  }
}

template <class T>
std::vector<T> make_keys(pattern shape, std::size_t count, std::mt19937_64& random) {
  const std::uint64_t salt = random();
  std::vector<T> keys;
  keys.reserve(count);
  while (keys.size() < count) keys.push_back(draw_key<T>(shape, count, salt, random));
  if (shape == pattern::sorted || shape == pattern::reversed) {
    std::stable_sort(keys.begin(), keys.end(), [&](const T& left, const T& right) {
      return shape == pattern::sorted ? reference_less(left, right) : reference_less(right, left);
    });
  }
  return keys;
}

}  // namespace test
