// From `by` and `descending` to the order that a problem carries.
#pragma once

#include <functional>

#include <cuda/std/__functional/operations.h>

#include <coop/options.hpp>
#include <coop/registry/order.hpp>

namespace coop::detail {

template <class Compare, class Key, template <class> class... Standard>
concept one_of_comparators =
    cuda::std::is_arithmetic_v<Key> &&
    ((cuda::std::is_same_v<Compare, Standard<void>> || cuda::std::is_same_v<Compare, Standard<Key>>) || ...);

/// The standard comparators on numbers agree with the built-in order wherever they are an order at all, so they take
/// its faster road.
template <class Key, bool Descending, class Compare>
COOP_HOST_DEVICE constexpr auto order_by(const by_t<Compare>& option) {
  if constexpr (one_of_comparators<Compare, Key, std::less, cuda::std::less> ||
                (builtin_key<Key> && cuda::std::is_same_v<Compare, natural_less>)) {
    return builtin_order<Key, Descending>{};
  } else if constexpr (one_of_comparators<Compare, Key, std::greater, cuda::std::greater>) {
    return builtin_order<Key, !Descending>{};
  } else {
    return comparator_order<Compare, Descending>{option.compare};
  }
}

/// The order of `by` or of the key itself, or its reverse.
template <class Key, bool Reversed, class... Options>
COOP_HOST_DEVICE constexpr auto directed_order_in(const Options&... options) {
  using given = option_set<Options...>;
  if constexpr (!given::template has<option_kind::by>) {
    static_assert(
        naturally_ordered<Key>,
        "coop: this key type has no order. Pass coop::by(comparator), define a const operator<, or make it an "
        "aggregate of ordered fields");
  }
  const by_t<natural_less> natural{};
  return order_by<Key, Reversed>(find_option<option_kind::by>(options..., natural));
}

/// The order of a sort.
template <class Key, class... Options>
COOP_HOST_DEVICE constexpr auto order_in(const Options&... options) {
  return directed_order_in<Key, option_set<Options...>::template has<option_kind::descending>>(options...);
}

template <class Order>
inline constexpr bool calls_through_pointer = false;
template <class Function, bool Descending>
inline constexpr bool calls_through_pointer<comparator_order<Function*, Descending>> = true;

template <class Key, class... Options>
using order_type_in = decltype(order_in<Key>(cuda::std::declval<const Options&>()...));

}  // namespace coop::detail
