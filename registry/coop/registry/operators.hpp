// The operators that a reduce or a scan carries.
#pragma once

#include <cuda/std/limits>
#include <cuda/std/type_traits>

#include <coop/registry/annotations.hpp>

namespace coop {

enum class operation : unsigned char { sum, product, least, greatest, bit_and, bit_or, bit_xor };

/// An operator that providers know the laws of. It has `kind`, `identity()` and these flags:
///
/// - `exact`: any order, and any number of identities among the items, gives the same bits.
/// - `by_word`: each 32-bit word of the result depends only on the same word of the items, zero-extended.
template <class Operator>
concept known_operator = requires { operation{Operator::kind}; };

/// A standard operator on numbers. Integers wrap.
template <operation Kind, class T>
struct builtin_operator {
  static constexpr operation kind = Kind;
  static constexpr bool exact = cuda::std::is_integral_v<T>;
  static constexpr bool is_signed = cuda::std::is_signed_v<T>;
  static constexpr bool by_word =
      exact && Kind != operation::product &&
      (Kind >= operation::bit_and || sizeof(T) == 4 || (sizeof(T) < 4 && (Kind == operation::sum || !is_signed)));

  COOP_HOST_DEVICE static constexpr T identity() {
    using limits = cuda::std::numeric_limits<T>;
    if constexpr (Kind == operation::least) {
      return limits::has_infinity ? limits::infinity() : limits::max();
    } else if constexpr (Kind == operation::greatest) {
      return limits::has_infinity ? static_cast<T>(-limits::infinity()) : limits::lowest();
    } else {
      return static_cast<T>(Kind == operation::bit_and ? -1 : Kind == operation::product ? 1 : 0);
    }
  }

  COOP_DEVICE T operator()(T left, T right) const {
    if constexpr (Kind == operation::sum) {
      return static_cast<T>(wrapping(left) + wrapping(right));
    } else if constexpr (Kind == operation::product) {
      return static_cast<T>(wrapping(left) * wrapping(right));
    } else if constexpr (Kind == operation::least) {
      return right < left ? right : left;
    } else if constexpr (Kind == operation::greatest) {
      return left < right ? right : left;
    } else {
      return static_cast<T>(Kind == operation::bit_and  ? left & right
                            : Kind == operation::bit_or ? left | right
                                                        : left ^ right);
    }
  }

  /// The number in a type in which overflow is defined.
  COOP_DEVICE static auto wrapping(T number) {
    if constexpr (exact) {
      return static_cast<cuda::std::make_unsigned_t<decltype(+number)>>(number);
    } else {
      return number;
    }
  }
};

/// A user's operator.
template <class Function, class T>
struct custom_operator {
  mutable Function function;

  COOP_DEVICE T operator()(const T& left, const T& right) const {
    static_assert(
        requires { static_cast<T>(function(left, right)); },
        "coop: the operator must take two const items and return one. A count goes in coop::valid_items(...), and an "
        "initial value in coop::initial(...)");
    return static_cast<T>(function(left, right));
  }
};

}  // namespace coop
