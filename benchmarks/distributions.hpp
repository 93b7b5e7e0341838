// The key distributions that every case is timed on.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>
#include <type_traits>

#include <coop/registry/annotations.hpp>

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

/// The mixer of Steele, Lea and Flood's SplitMix64.
COOP_HOST_DEVICE std::uint64_t hashed(std::uint64_t number) {
  number = (number + 1) * 0x9E3779B97F4A7C15U;
  number = (number ^ (number >> 30U)) * 0xBF58476D1CE4E5B9U;
  number = (number ^ (number >> 27U)) * 0x94D049BB133111EBU;
  return number ^ (number >> 31U);
}

/// The number of type `Number`, unsigned or float, for 64 random bits. A uniform one rises with them.
template <class Number>
COOP_HOST_DEVICE Number draw(distribution shape, std::uint64_t random) {
  constexpr bool is_float = std::is_floating_point_v<Number>;
  constexpr int bits = 8 * sizeof(Number);
  const auto fraction = [](std::uint64_t word) { return static_cast<double>(word >> 11U) * 0x1p-53; };
  const auto spread = [&](std::uint64_t word) {
    return is_float ? static_cast<Number>((2 * fraction(word)) - 1) : static_cast<Number>(word >> (64 - bits));
  };
  // The chance of k falls as 1/k.
  const auto zipf = [&](int top_bit) { return static_cast<std::uint64_t>(exp2(fraction(random) * (top_bit - 0.001))); };

  switch (shape) {
    case distribution::normal: {
      const double sample = sqrt(-2 * log(1 - fraction(random))) * cos(2 * std::numbers::pi * fraction(hashed(random)));
      return static_cast<Number>(is_float ? sample : ldexp(sample + 8, bits - 4));
    }
    case distribution::few_distinct:
      return spread(hashed(random % 16));
    case distribution::all_equal:
      return spread(hashed(0));
    case distribution::zipf:
      return static_cast<Number>(zipf(bits < 20 ? bits : 20));
    case distribution::shared_prefix:
      return spread(0xDA7A000000000000U | (random >> 16U));
    case distribution::heavy_tail:
      return static_cast<Number>(zipf(bits));
    case distribution::hashed_zipf:
      return spread(hashed(zipf(20)));
    case distribution::two_fields:
      return static_cast<Number>(((random % 200) << (bits / 2)) | (hashed(random) % 1000));
    default:
      return spread(random);
  }
}

/// The number at `position`. If they are sorted, it is the `rank`-th of `count`.
template <class Number>
COOP_HOST_DEVICE Number draw_at(distribution shape, std::int64_t position, std::int64_t rank, std::int64_t count) {
  const std::uint64_t random = hashed(position);
  const std::uint64_t step = ~std::uint64_t{0} / count;
  const std::uint64_t rising = (rank * step) + (random % step);
  return draw<Number>(shape, shape == distribution::sorted     ? rising
                             : shape == distribution::reversed ? ~rising
                                                               : random);
}

}  // namespace bench
