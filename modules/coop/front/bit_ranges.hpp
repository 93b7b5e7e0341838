// The option `bits`, and the check of a range of bits against a key.
#pragma once

#include <coop/options.hpp>
#include <coop/registry/families/radix.hpp>

namespace coop {

template <class Range = bit_range>
struct bits_t {
  static constexpr option_kind kind = option_kind::bits;
  Range range;
};

/// Orders keys by their bits from `begin` to before `end` alone. Bit 0 is the least significant.
template <cuda::std::integral Begin, cuda::std::integral End>
COOP_HOST_DEVICE constexpr bits_t<> bits(Begin begin, End end) {
  return {{detail::narrowed_count<int>(begin), detail::narrowed_count<int>(end)}};
}

template <int Begin, int End>
COOP_HOST_DEVICE constexpr bits_t<fixed_bit_range<Begin, End>> bits(fixed_t<Begin> /*begin*/ = {},
                                                                    fixed_t<End> /*end*/ = {}) {
  return {};
}

namespace detail {

template <class Key>
COOP_HOST_DEVICE constexpr int checked_radix_bits() {
  static_assert(radix_key<Key>,
                "coop: a radix key is a number, an enum, or an aggregate of those with no operator<. Other keys take "
                "merge sort");
  return count_radix_bits<Key>();
}

template <class Key, class Range>
COOP_HOST_DEVICE constexpr bool lies_within(const Range& range) {
  return 0 <= range.begin && range.begin <= range.end && range.end <= checked_radix_bits<Key>();
}

/// Whether `range` lies within `Key`. For a fixed one, anything else is a compile error.
template <class Key, class Range>
COOP_HOST_DEVICE constexpr bool check_range(const Range& range) {
  if constexpr (!cuda::std::is_same_v<Range, bit_range>) {
    static_assert(lies_within<Key>(Range{}),
                  "coop: the range of bits must lie within the key, and not end before it begins");
  }
  return lies_within<Key>(range);
}

/// The range in `bits`, or else the whole key.
template <class Key, class... Options>
COOP_HOST_DEVICE constexpr auto range_in(const Options&... options) {
  const bits_t<fixed_bit_range<0, checked_radix_bits<Key>()>> whole{};
  return find_option<option_kind::bits>(options..., whole).range;
}

}  // namespace detail
}  // namespace coop
