// Key order. A problem carries one of these strict weak orders, with its direction already folded in.
#pragma once

#include <boost/pfr/core.hpp>
#include <cuda/std/concepts>

#include <coop/registry/bytes.hpp>
#include <coop/registry/key_format.hpp>

namespace coop {

/// An order that also maps keys to unsigned codes, as `key_format` describes: `encode`, `decode` and `rank`. A rank has
/// `bits()` bits, which are from `least_bits` to `most_bits`. `ties_are_identical` says that equal keys have equal
/// bits, so that no one can tell whether their sort was stable.
template <class Order>
concept coded_order = requires {
  typename Order::code;
  { Order::ties_are_identical } -> cuda::std::convertible_to<bool>;
};

/// The order of a `Key` whose `key_format` is what `Format` returns.
template <class Key, class Format>
struct formatted_order {
  using code = detail::unsigned_of_size<sizeof(Key)>;
  static constexpr bool ties_are_identical = false;
  static constexpr int least_bits = 8 * sizeof(Key);
  static constexpr int most_bits = least_bits;

  Format format;

  [[nodiscard]] COOP_HOST_DEVICE int bits() const { return most_bits; }
  [[nodiscard]] COOP_DEVICE code encode(Key key) const { return format().encode(detail::from_bytes<code>(&key)); }
  // By value, since the bytes of a key in memory would be loaded one by one.
  [[nodiscard]] COOP_DEVICE code rank(Key key) const { return format().rank(detail::from_bytes<code>(&key)); }
  [[nodiscard]] COOP_DEVICE Key decode(code encoded) const {
    const code decoded = format().decode(encoded);
    return detail::from_bytes<Key>(&decoded);
  }
  COOP_DEVICE bool operator()(const Key& left, const Key& right) const { return rank(left) < rank(right); }
};

namespace detail {

template <builtin_key Key, bool Descending>
struct constant_format {
  COOP_HOST_DEVICE constexpr auto operator()() const {
    return key_format<unsigned_of_size<sizeof(Key)>>::template of<Key>(Descending);
  }
};

template <class Bits>
struct run_time_format {
  key_format<Bits> format;

  COOP_DEVICE key_format<Bits> operator()() const { return format; }
};

}  // namespace detail

/// The order of a built-in key: -0 equals +0, and every NaN is greater than +inf.
template <builtin_key Key, bool Descending = false>
struct builtin_order : formatted_order<Key, detail::constant_format<Key, Descending>> {
  static constexpr bool ties_are_identical = !floating_key<Key>;
  static constexpr bool descending = Descending;

  /// Of the key that comes last, NaNs aside.
  static constexpr detail::unsigned_of_size<sizeof(Key)> last_bits =
      cuda::std::is_same_v<Key, bool> ? !Descending : detail::constant_format<Key, Descending>{}().last_number();

  [[nodiscard]] COOP_DEVICE Key last_number() const {
    const auto last = last_bits;
    return detail::from_bytes<Key>(&last);
  }
};

/// The order of a user's comparator.
template <class Compare, bool Descending = false>
struct comparator_order {
  mutable Compare compare;

  template <class Key>
  COOP_DEVICE bool operator()(const Key& left, const Key& right) const {
    static_assert(
        requires { static_cast<bool>(compare(left, right)); },
        "coop: the comparator in by(...) must take two const keys and return bool");
    return static_cast<bool>(Descending ? compare(right, left) : compare(left, right));
  }
};

namespace detail {

template <class Key>
concept has_less = requires(const Key& key) { static_cast<bool>(key < key); };

/// Such an operator cannot be called, but it says that the order of the fields is not the one meant.
template <class Key>
concept has_non_const_less = requires(Key& key) { key < key; };

template <class Key>
concept ordered_by_fields =
    !has_less<Key> && !has_non_const_less<Key> && cuda::std::is_class_v<Key> && cuda::std::is_aggregate_v<Key>;

template <cuda::std::size_t Field, class Key>
COOP_DEVICE const auto& field_of(const Key& key) {
#if defined(__NVCC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)
  static_assert(sizeof(Key) == 0, "coop: ordering an aggregate by its fields needs nvcc --expt-relaxed-constexpr");
#endif
  return boost::pfr::get<Field>(key);
}

template <class Key>
COOP_HOST_DEVICE constexpr bool has_natural_order() {
  if constexpr (ordered_by_fields<Key>) {
    return []<cuda::std::size_t... Field>(cuda::std::index_sequence<Field...>) {
      return (has_natural_order<cuda::std::remove_cv_t<boost::pfr::tuple_element_t<Field, Key>>>() && ...);
    }(cuda::std::make_index_sequence<boost::pfr::tuple_size_v<Key>>{});
  } else {
    return builtin_key<Key> || has_less<Key>;
  }
}

}  // namespace detail

/// A key that sorts with no comparator: a built-in key, a type with `operator<`, or an aggregate of such keys.
template <class Key>
concept naturally_ordered = detail::has_natural_order<Key>();

/// The ascending order of any naturally ordered key.
struct natural_less {
  template <naturally_ordered Key>
  COOP_DEVICE bool operator()(const Key& left, const Key& right) const {
    if constexpr (builtin_key<Key> && !cuda::std::is_integral_v<Key>) {
      return builtin_order<Key>{}(left, right);
    } else if constexpr (detail::ordered_by_fields<Key>) {
      return less_from_field<0>(left, right);
    } else {
      return static_cast<bool>(left < right);
    }
  }

 private:
  template <cuda::std::size_t Field, class Key>
  [[nodiscard]] COOP_DEVICE bool less_from_field(const Key& left, const Key& right) const {
    if constexpr (Field == boost::pfr::tuple_size_v<Key>) {
      return false;
    } else {
      const auto& first = detail::field_of<Field>(left);
      const auto& second = detail::field_of<Field>(right);
      return (*this)(first, second) || (!(*this)(second, first) && less_from_field<Field + 1>(left, right));
    }
  }
};

}  // namespace coop
