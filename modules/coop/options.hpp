// The options that trail a call, in any order, and the stand-ins for values and outputs.
#pragma once

#include <cuda/std/cstdint>
#include <cuda/std/type_traits>

#include <coop/backends/builtin.hpp>
#include <coop/registry/families/load_store.hpp>

namespace coop {

/// What an option sets. A call takes each kind at most once.
enum class option_kind : unsigned char {
  descending,
  stable,
  by,
  valid_items,
  temp_storage,
  use,
  scratch,
  method,
  initial,
  prefix,
  aggregate,
  smallest,
  unordered,
  bits,
  digit_counts,
  digit_prefixes,
  stored_count,
  double_buffer,
  tune
};

template <class Option>
concept option = requires { option_kind{cuda::std::remove_cvref_t<Option>::kind}; };

struct descending_t {
  static constexpr option_kind kind = option_kind::descending;
};
/// Greatest first. With `stable`, equal keys still keep their input order.
COOP_CONSTANT descending_t descending{};

struct stable_t {
  static constexpr option_kind kind = option_kind::stable;
};
/// Equal keys keep their input order.
COOP_CONSTANT stable_t stable{};

struct smallest_t {
  static constexpr option_kind kind = option_kind::smallest;
};
/// For top-k: the best keys are the least.
COOP_CONSTANT smallest_t smallest{};

struct unordered_t {
  static constexpr option_kind kind = option_kind::unordered;
};
/// Frees the order of a top-k's result, or of the ranks of equal digits.
COOP_CONSTANT unordered_t unordered{};

template <int Number>
using fixed_t = cuda::std::integral_constant<int, Number>;
/// A count or a bit position that is known at compile time, and checked there.
template <int Number>
COOP_CONSTANT fixed_t<Number> fixed{};

template <class Compare>
struct by_t {
  static constexpr option_kind kind = option_kind::by;
  Compare compare;
};
/// Orders keys by a strict weak order: `compare(a, b)` is true if `a` belongs before `b`.
template <class Compare>
COOP_HOST_DEVICE constexpr by_t<Compare> by(Compare compare) {
  return {compare};
}

namespace detail {
struct no_sentinel {};

/// The count if `Narrow` can hold it, and otherwise a negative number.
template <class Narrow, class Count>
COOP_HOST_DEVICE constexpr Narrow narrowed_count(Count count) {
  const auto narrow = static_cast<Narrow>(count);
  return sizeof(Count) <= sizeof(Narrow) || static_cast<Count>(narrow) == count ? narrow : -1;
}
}  // namespace detail

template <class Sentinel = detail::no_sentinel>
struct valid_items_t {
  static constexpr option_kind kind = option_kind::valid_items;
  cuda::std::int64_t count;
  Sentinel sentinel;
};
/// Only the first `count` positions of the tile hold items.
template <cuda::std::integral Count>
COOP_HOST_DEVICE constexpr valid_items_t<> valid_items(Count count) {
  return {detail::narrowed_count<cuda::std::int64_t>(count), {}};
}
/// The same, and the rest of the result holds `sentinel`, which may be any value.
template <cuda::std::integral Count, class Sentinel>
COOP_HOST_DEVICE constexpr valid_items_t<Sentinel> valid_items(Count count, const Sentinel& sentinel) {
  return {detail::narrowed_count<cuda::std::int64_t>(count), sentinel};
}

template <class Registry>
struct use_t {
  static_assert(detail::is_registry<Registry>,
                "coop: use<...> takes a registry, such as coop::builtin::with<provider>");
  static constexpr option_kind kind = option_kind::use;
  using registry = Registry;
};
/// Resolves the call, and every step inside it, in `Registry`.
template <class Registry = builtin>
COOP_CONSTANT use_t<Registry> use{};

template <transfer_method Method>
struct method_t {
  static constexpr option_kind kind = option_kind::method;
  static constexpr transfer_method value = Method;
};
// How a load or a store moves its tile. See `transfer_method`.
COOP_CONSTANT method_t<transfer_method::direct> direct{};
COOP_CONSTANT method_t<transfer_method::vectorised> vectorised{};
COOP_CONSTANT method_t<transfer_method::transposed> transposed{};
COOP_CONSTANT method_t<transfer_method::striped> striped{};

struct broadcasted_t {};
/// As the first argument: every member gets the result.
COOP_CONSTANT broadcasted_t broadcasted{};

struct indices_t {};
/// As the values of a sort: each key's position in the input.
COOP_CONSTANT indices_t indices{};

struct discard_t {};
/// As an output of a host call: not wanted.
COOP_CONSTANT discard_t discard{};

namespace detail {

template <class Option>
COOP_HOST_DEVICE constexpr bool is_option_of(option_kind kind) {
  if constexpr (option<Option>) {
    return cuda::std::remove_cvref_t<Option>::kind == kind;
  } else {
    return false;
  }
}

/// The options of one call, by their types.
template <class... Options>
struct option_set {
  static_assert((option<Options> && ...),
                "coop: an argument after the data is not an option. A comparator goes in coop::by(...), and a count in "
                "coop::valid_items(...)");

  template <option_kind Kind>
  static constexpr int count = (0 + ... + (is_option_of<Options>(Kind) ? 1 : 0));

  template <option_kind Kind>
  static constexpr bool has = count<Kind> > 0;

  template <option_kind... Kinds>
  COOP_HOST_DEVICE static constexpr bool are_among() {
    static_assert(((count<Kinds> <= 1) && ...), "coop: the same option is given twice");
    return !(option<Options> && ...) || (count<Kinds> + ...) == sizeof...(Options);
  }
};

/// The option of a kind, or else the last argument.
template <option_kind Kind, class First, class... Rest>
COOP_HOST_DEVICE constexpr auto& find_option(First& first, Rest&... rest) {
  if constexpr (is_option_of<First>(Kind) || sizeof...(Rest) == 0) {
    return first;
  } else {
    return find_option<Kind>(rest...);
  }
}

template <option_kind Kind, class... Options>
using option_type = cuda::std::remove_cvref_t<decltype(find_option<Kind>(cuda::std::declval<Options&>()...))>;

template <class... Options>
inline constexpr transfer_method method_in =
    option_type<option_kind::method, Options..., method_t<transfer_method::any>>::value;

template <class... Options>
using registry_in = typename option_type<option_kind::use, Options..., use_t<builtin>>::registry;

}  // namespace detail
}  // namespace coop
