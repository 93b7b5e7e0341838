// The one transform from built-in keys to unsigned codes that compare as the keys do.
#pragma once

#include <cuda/std/cstdint>
#include <cuda/std/type_traits>

#include <coop/registry/annotations.hpp>

// Declared here so that only users of these types pay for their headers.
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace coop {
namespace detail {

template <int Bytes>
struct integers_of_size;
template <>
struct integers_of_size<1> {
  using unsigned_type = cuda::std::uint8_t;
};
template <>
struct integers_of_size<2> {
  using unsigned_type = cuda::std::uint16_t;
};
template <>
struct integers_of_size<4> {
  using unsigned_type = cuda::std::uint32_t;
};
template <>
struct integers_of_size<8> {
  using unsigned_type = cuda::std::uint64_t;
};
template <>
struct integers_of_size<16> {
  using unsigned_type = __uint128_t;
};

template <int Bytes>
using unsigned_of_size = typename integers_of_size<Bytes>::unsigned_type;

/// The stored mantissa bits of a floating-point key, and 0 for any other type.
template <class T>
inline constexpr int mantissa_bits = cuda::std::is_same_v<T, double>          ? 52
                                     : cuda::std::is_same_v<T, float>         ? 23
                                     : cuda::std::is_same_v<T, __half>        ? 10
                                     : cuda::std::is_same_v<T, __nv_bfloat16> ? 7
                                                                              : 0;

template <class T>
COOP_HOST_DEVICE constexpr bool has_sign_bit() {
  if constexpr (cuda::std::is_enum_v<T>) {
    return cuda::std::is_signed_v<cuda::std::underlying_type_t<T>>;
  } else {
    return cuda::std::is_signed_v<T> || mantissa_bits<T> != 0;
  }
}

}  // namespace detail

template <class T>
concept floating_key = detail::mantissa_bits<T> != 0;

/// bool, 8- to 128-bit integers, enums, half, bfloat16, float and double.
template <class T>
concept builtin_key = cuda::std::is_integral_v<T> || cuda::std::is_enum_v<T> || floating_key<T>;

/// How the bits of a built-in key, of any kind and in either direction, map to a code. As a constant it folds into
/// the few instructions that the kind needs; as a run-time value it lets one kernel serve every key of its width.
template <class Bits>
struct key_format {
  static constexpr Bits all_ones = static_cast<Bits>(~Bits{0});
  static constexpr Bits sign_bit = static_cast<Bits>(all_ones ^ (all_ones >> 1U));

  Bits sign_flip = 0;       ///< Moves negative keys below the others.
  Bits magnitude_flip = 0;  ///< Reverses the order of negative floats.
  Bits negative_nans = 0;   ///< Subtracting their number wraps them from the bottom to the top.
  Bits direction_flip = 0;

  template <builtin_key Key>
  [[nodiscard]] COOP_HOST_DEVICE static constexpr key_format of(bool descending) {
    return {.sign_flip = detail::has_sign_bit<Key>() ? sign_bit : Bits{0},
            .magnitude_flip = floating_key<Key> ? static_cast<Bits>(sign_bit - 1U) : Bits{0},
            .negative_nans = static_cast<Bits>((Bits{1} << detail::mantissa_bits<Key>)-1U),
            .direction_flip = descending ? all_ones : Bits{0}};
  }

  /// A code that `decode` undoes. It keeps apart keys that are equal in order: the two zeros, and the NaNs.
  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits encode(Bits bits) const {
    return static_cast<Bits>(ascending_code(bits) ^ direction_flip);
  }

  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits decode(Bits code) const {
    return flip_negative(static_cast<Bits>(static_cast<Bits>((code ^ direction_flip) + negative_nans) ^ sign_flip));
  }

  /// A code that is the same for exactly those keys that are equal in order.
  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits rank(Bits bits) const {
    if (magnitude_flip == 0) return encode(bits);
    const Bits code = ascending_code(bits == sign_bit ? Bits{0} : bits);
    return static_cast<Bits>((code < first_nan() ? code : first_nan()) ^ direction_flip);
  }

  /// The same with a float's exponent and mantissa in their own places, so that a range of bits means something.
  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits digits(Bits bits) const {
    if (magnitude_flip == 0) return encode(bits);
    const Bits code = ascending_code(bits == sign_bit ? Bits{0} : bits);
    return static_cast<Bits>((code < first_nan() ? code + negative_nans : all_ones) ^ direction_flip);
  }

  /// Whether several keys have this rank. Any other rank is its key's code too.
  [[nodiscard]] COOP_HOST_DEVICE constexpr bool is_shared(Bits rank) const {
    const auto code = static_cast<Bits>(rank ^ direction_flip);
    return magnitude_flip != 0 && (code == ascending_code(0) || code == first_nan());
  }

  /// Two runs of bit patterns, which may wrap around.
  struct bit_runs {
    Bits first[2];
    Bits count[2];
  };

  /// The keys whose rank is at most `last`.
  [[nodiscard]] COOP_HOST_DEVICE constexpr bit_runs bits_up_to(Bits last) const {
    const auto runs = [](auto first, auto count, auto other_first, auto other_count) -> bit_runs {
      return {{static_cast<Bits>(first), static_cast<Bits>(other_first)},
              {static_cast<Bits>(count), static_cast<Bits>(other_count)}};
    };
    const Bits edge = decode(last);
    if (magnitude_flip == 0)
      return direction_flip == 0 ? runs(decode(0), last, edge, 1) : runs(edge, last, decode(0), 1);

    // Floats' patterns run from +0 to +inf, through NaNs, from -0 to -inf, and through more NaNs.
    const auto code = static_cast<Bits>(last ^ direction_flip);
    const auto negative_nan = static_cast<Bits>(Bits{0} - negative_nans);
    if (direction_flip != 0) {
      if (code > first_nan()) return {};
      if (code > ascending_code(0)) return runs(edge, sign_bit - edge, negative_nan, negative_nans);
      return runs(0, (edge < sign_bit ? sign_bit : edge) + 1U, negative_nan, negative_nans);
    }
    if (code >= first_nan()) return runs(0, sign_bit, sign_bit, sign_bit);
    if (edge < sign_bit) return runs(0, edge + 1U, sign_bit, negative_nan - sign_bit);
    const auto first = edge == sign_bit ? edge + 1U : edge;
    return runs(first, negative_nan - first, 0, 0);
  }

  /// The bits of the key that comes last, NaNs aside.
  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits last_number() const {
    return decode(direction_flip == 0 ? static_cast<Bits>(first_nan() - 1U) : all_ones);
  }

 private:
  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits first_nan() const {
    return static_cast<Bits>(Bits{0} - negative_nans - negative_nans);
  }

  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits flip_negative(Bits bits) const {
    const auto negative =
        static_cast<Bits>(static_cast<cuda::std::make_signed_t<Bits>>(bits) >> ((8 * sizeof(Bits)) - 1));
    return static_cast<Bits>(bits ^ (negative & magnitude_flip));
  }

  [[nodiscard]] COOP_HOST_DEVICE constexpr Bits ascending_code(Bits bits) const {
    return static_cast<Bits>((flip_negative(bits) ^ sign_flip) - negative_nans);
  }
};

}  // namespace coop
