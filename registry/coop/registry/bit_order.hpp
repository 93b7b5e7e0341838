// The order of a radix sort: that of a range of the keys' bits.
#pragma once

#include <cuda/std/bit>

#include <coop/registry/radix_key.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop {

/// The bits of a key from `Begin` to before `End`.
template <int Begin, int End>
struct fixed_bit_range {
  static constexpr int begin = Begin;
  static constexpr int end = End;
};

struct bit_range {
  int begin;
  int end;
};

namespace detail {

/// More bits than an integer holds, from the lowest word up.
template <int Words>
struct long_code {
  cuda::std::uint32_t parts[Words];

  COOP_DEVICE bool operator<(const long_code& other) const {
    bool is_less = false;
    COOP_UNROLL
    for (int index = 0; index < Words; ++index) {
      is_less = parts[index] == other.parts[index] ? is_less : parts[index] < other.parts[index];
    }
    return is_less;
  }
};

/// A range of a `Key`'s bits, as a number of its own.
template <class Key, class Range>
struct key_bits {
  static constexpr bool is_fixed = !cuda::std::is_same_v<Range, bit_range>;
  static constexpr int most_bits = is_fixed ? Range{}.end - Range{}.begin : count_radix_bits<Key>();
  static constexpr bool is_whole_key = builtin_key<Key> && is_fixed && most_bits == count_radix_bits<Key>();
  static constexpr bool is_long = most_bits > 128;
  static constexpr int bytes =
      is_long ? (most_bits + 31) / 32 * 4 : static_cast<int>(cuda::std::bit_ceil(unsigned{(most_bits + 7) / 8}));
  using number = cuda::std::conditional_t<is_long, long_code<(bytes + 3) / 4>, unsigned_of_size<is_long ? 16 : bytes>>;

  Range range;

  /// The 32 bits of `key` that start `offset` bits into the range, with zeros for those beyond it.
  [[nodiscard]] COOP_DEVICE cuda::std::uint32_t word_at(const Key& key, int offset, bool inverted = false) const {
    const int left = range.end - range.begin - offset;
    const cuda::std::uint32_t mask = left >= 32 ? ~0U : left <= 0 ? 0U : (1U << left) - 1;
    return (bits_from(key, left <= 0 ? 0 : range.begin + offset) ^ (inverted ? ~0U : 0U)) & mask;
  }

  [[nodiscard]] COOP_DEVICE number of(const Key& key, bool inverted = false) const {
    const auto parts = make_items<(bytes + 3) / 4>([&](int part) { return word_at(key, 32 * part, inverted); });
    return from_bytes<number>(&parts);
  }
};

struct without_code {};

template <class Code>
struct with_code {
  using code = Code;
  static constexpr bool ties_are_identical = false;
};

}  // namespace detail

/// For at most 128 bits it is a `coded_order`, though one whose codes cannot be decoded, so its sorts must be stable.
template <class Key, class Range, bool Descending, class Bits = detail::key_bits<Key, Range>>
struct bit_order
    : cuda::std::conditional_t<Bits::is_long, detail::without_code, detail::with_code<typename Bits::number>> {
  static constexpr bool descending = Descending;
  static constexpr int most_bits = Bits::most_bits;
  static constexpr int least_bits = Bits::is_fixed ? most_bits : 0;

  Bits chosen;

  [[nodiscard]] COOP_HOST_DEVICE int bits() const { return chosen.range.end - chosen.range.begin; }
  [[nodiscard]] COOP_DEVICE typename Bits::number rank(const Key& key) const { return chosen.of(key, Descending); }
  COOP_DEVICE bool operator()(const Key& left, const Key& right) const { return rank(left) < rank(right); }
};

}  // namespace coop
