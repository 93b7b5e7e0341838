// The options of reduce and scan, and the lowering of their operators.
#pragma once

#include <functional>

#include <cuda/functional>

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/reduce_scan.hpp>

namespace coop {

template <class T>
struct initial_t {
  static constexpr option_kind kind = option_kind::initial;
  T value;
};
/// A value that stands before the first item. Numbers are combined in their common type with it.
template <class T>
COOP_HOST_DEVICE constexpr initial_t<T> initial(const T& value) {
  return {value};
}

template <class Callback>
struct prefix_t {
  static constexpr option_kind kind = option_kind::prefix;
  Callback* callback;
};
/// For a scan over many tiles: rank 0 calls `callback(tile_total)`, and the result stands before the first item. The
/// callback is not copied, so it can keep the running total.
template <class Callback>
COOP_HOST_DEVICE constexpr prefix_t<cuda::std::remove_reference_t<Callback>> prefix(Callback&& callback) {
  return {&callback};
}

template <class T>
struct aggregate_t {
  static constexpr option_kind kind = option_kind::aggregate;
  T* total;
};
/// For a scan: on every member, `total` receives all valid items combined, without `initial` or a prefix.
template <class T>
COOP_HOST_DEVICE constexpr aggregate_t<T> aggregate(T& total) {
  return {&total};
}

namespace detail {

/// Whether `Function` is one of the `Standard` ones, in a form that does not change a `T`.
template <class Function, class T, template <class> class... Standard>
concept is_standard =
    ((cuda::std::is_same_v<Function, Standard<void>> || cuda::std::is_same_v<Function, Standard<T>>) || ...);

template <class T, class Function>
COOP_HOST_DEVICE constexpr auto lower_operator(const Function& function) {
  constexpr bool is_integer = cuda::std::is_integral_v<T> && !cuda::std::is_same_v<T, bool>;
  constexpr bool is_number = is_integer || cuda::std::is_same_v<T, float> || cuda::std::is_same_v<T, double>;
  if constexpr (is_number && is_standard<Function, T, std::plus, cuda::std::plus>) {
    return builtin_operator<operation::sum, T>{};
  } else if constexpr (is_number && is_standard<Function, T, std::multiplies, cuda::std::multiplies>) {
    return builtin_operator<operation::product, T>{};
  } else if constexpr (is_number && is_standard<Function, T, cuda::minimum>) {
    return builtin_operator<operation::least, T>{};
  } else if constexpr (is_number && is_standard<Function, T, cuda::maximum>) {
    return builtin_operator<operation::greatest, T>{};
  } else if constexpr (is_integer && is_standard<Function, T, std::bit_and, cuda::std::bit_and>) {
    return builtin_operator<operation::bit_and, T>{};
  } else if constexpr (is_integer && is_standard<Function, T, std::bit_or, cuda::std::bit_or>) {
    return builtin_operator<operation::bit_or, T>{};
  } else if constexpr (is_integer && is_standard<Function, T, std::bit_xor, cuda::std::bit_xor>) {
    return builtin_operator<operation::bit_xor, T>{};
  } else {
    return custom_operator<Function, T>{function};
  }
}

/// What stands where the operator would, for a call that names none.
using default_function = cuda::std::plus<>;

/// Whether a call's trailing arguments start with an operator.
template <class... Rest>
inline constexpr bool names_function = false;
template <class First, class... Rest>
inline constexpr bool names_function<First, Rest...> = !option<First>;

/// The type in which items are combined: their own, widened to hold an initial number. A sum of flags counts them.
template <class Item, class Function, class... Options>
COOP_HOST_DEVICE constexpr auto combined_type() {
  using start = decltype(option_type<option_kind::initial, Options..., initial_t<Item>>::value);
  using counted = cuda::std::conditional_t<
      cuda::std::is_same_v<Item, bool> && is_standard<Function, int, std::plus, cuda::std::plus>, int, Item>;
  if constexpr (cuda::std::is_arithmetic_v<Item> && cuda::std::is_arithmetic_v<start>) {
    return cuda::std::common_type<counted, start>{};
  } else {
    static_assert(cuda::std::is_convertible_v<start, Item>, "coop: the initial value must convert to the items' type");
    return cuda::std::type_identity<Item>{};
  }
}

/// What a reduce or a scan with arguments of these types works on.
template <class Data, class Function, class... Options>
struct combining {
  using given = option_set<Options...>;
  using type = typename decltype(combined_type<item_type<Data>, Function, Options...>())::type;
  using operator_type = decltype(lower_operator<type>(cuda::std::declval<const Function&>()));
  static constexpr int items = item_count<Data>;
  static constexpr bool partial = given::template has<option_kind::valid_items>;
  static constexpr bool has_initial = given::template has<option_kind::initial>;

  COOP_DEVICE static thread_data<type, items> convert(const Data& data) {
    return make_items<items>([&](int index) { return static_cast<type>(items_in<Data>::get(data, index)); });
  }

  /// What stands for no items at all: the identity where it is known, and else zero bytes.
  COOP_DEVICE static type nothing() {
    if constexpr (known_operator<operator_type>) {
      return operator_type::identity();
    } else {
      return zeroed<type>();
    }
  }
};

}  // namespace detail
}  // namespace coop
