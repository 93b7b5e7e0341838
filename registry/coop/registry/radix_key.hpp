// Keys as strings of bits that compare as the keys do. An aggregate's first field has the highest bits.
#pragma once

#include <coop/registry/order.hpp>

namespace coop {
namespace detail {

/// A class, since clang would take the host functions behind a bare alias for calls by the kernel that names it.
template <class Key, cuda::std::size_t Field>
struct nth_field {
  using type = cuda::std::remove_cv_t<boost::pfr::tuple_element_t<Field, Key>>;
};
template <class Key, cuda::std::size_t Field>
using field_type = typename nth_field<Key, Field>::type;

/// The bits of a key's fields from `First` on, or a negative number if one has none.
template <class Key, cuda::std::size_t First = 0>
COOP_HOST_DEVICE constexpr int count_radix_bits() {
  if constexpr (builtin_key<Key>) {
    return 8 * sizeof(Key);
  } else if constexpr (!ordered_by_fields<Key>) {
    return -1;
  } else if constexpr (First == boost::pfr::tuple_size_v<Key>) {
    return 0;
  } else {
    constexpr int own = count_radix_bits<field_type<Key, First>>();
    constexpr int later = count_radix_bits<Key, First + 1>();
    return own < 0 || later < 0 ? -1 : own + later;
  }
}

}  // namespace detail

/// A built-in key, or an aggregate of radix keys that has no `operator<`.
template <class Key>
concept radix_key = detail::count_radix_bits<Key>() > 0;

template <radix_key Key>
inline constexpr int radix_bits = detail::count_radix_bits<Key>();

/// The 32 bits of `key` from bit `begin` on, which is one of its own. Above its highest come zeros.
template <cuda::std::size_t FirstField = 0, class Key>
COOP_DEVICE cuda::std::uint32_t bits_from(const Key& key, int begin) {
  if constexpr (builtin_key<Key>) {
    using bits = detail::unsigned_of_size<sizeof(Key)>;
    constexpr auto format = key_format<bits>::template of<Key>(false);
    return static_cast<cuda::std::uint32_t>(format.digits(detail::from_bytes<bits>(&key)) >> begin);
  } else if constexpr (FirstField == boost::pfr::tuple_size_v<Key>) {
    return 0;
  } else {
    const auto& field = detail::field_of<FirstField>(key);
    constexpr int width = detail::count_radix_bits<detail::field_type<Key, FirstField>>();
    const int within = begin - detail::count_radix_bits<Key, FirstField + 1>();
    const cuda::std::uint32_t own = within >= width || within <= -32 ? 0
                                    : within >= 0                    ? bits_from(field, within)
                                                                     : bits_from(field, 0) << -within;
    return own | bits_from<FirstField + 1>(key, begin);
  }
}

}  // namespace coop
