// The options of reduce and scan, and the lowering of their operators.
#pragma once

#include <functional>

// The whole of <cuda/functional> would add seconds to every file that includes this.
#include <cuda/__functional/maximum.h>
#include <cuda/__functional/minimum.h>
#include <cuda/std/__functional/operations.h>

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/reduce_scan.hpp>

namespace coop {

template <class T>
struct initial_t {
  static constexpr option_kind kind = option_kind::initial;
  T value;
};
/// A value that stands before the first item.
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
  constexpr bool is_flag = cuda::std::is_same_v<T, bool>;
  constexpr bool is_integer = cuda::std::is_integral_v<T>;
  constexpr bool is_number =
      (is_integer && !is_flag) || cuda::std::is_same_v<T, float> || cuda::std::is_same_v<T, double>;
  if constexpr (is_number && is_standard<Function, T, std::plus, cuda::std::plus>) {
    return builtin_operator<operation::sum, T>{};
  } else if constexpr (is_number && is_standard<Function, T, std::multiplies, cuda::std::multiplies>) {
    return builtin_operator<operation::product, T>{};
  } else if constexpr (is_number && is_standard<Function, T, cuda::minimum>) {
    return builtin_operator<operation::least, T>{};
  } else if constexpr (is_number && is_standard<Function, T, cuda::maximum>) {
    return builtin_operator<operation::greatest, T>{};
  } else if constexpr ((is_integer && is_standard<Function, T, std::bit_and, cuda::std::bit_and>) ||
                       (is_flag && is_standard<Function, T, std::logical_and, cuda::std::logical_and>)) {
    return builtin_operator<operation::bit_and, T>{};
  } else if constexpr ((is_integer && is_standard<Function, T, std::bit_or, cuda::std::bit_or>) ||
                       (is_flag && is_standard<Function, T, std::logical_or, cuda::std::logical_or>)) {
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

/// `T`, or its common type with `Other` where both are numbers.
template <class T, class Other>
using widened = typename cuda::std::conditional_t<cuda::std::is_arithmetic_v<T> && cuda::std::is_arithmetic_v<Other>,
                                                  cuda::std::common_type<T, Other>, cuda::std::type_identity<T>>::type;

/// `T`, widened to what `Function` returns for `Arguments`.
template <class T, class Function, class... Arguments>
struct widened_by_call {
  using type = T;
};
template <class T, class Function, class... Arguments>
  requires requires(Function& function) { function(cuda::std::declval<Arguments>()...); }
struct widened_by_call<T, Function, Arguments...> {
  using type =
      widened<T, cuda::std::decay_t<decltype(cuda::std::declval<Function&>()(cuda::std::declval<Arguments>()...))>>;
};

/// `T`, widened to hold the number that each option brings or receives.
template <class T, class... Options>
struct widened_by_options {
  using type = T;
};
template <class T, class First, class... Rest>
struct widened_by_options<T, First, Rest...> : widened_by_options<T, Rest...> {};
template <class T, class Start, class... Rest>
struct widened_by_options<T, initial_t<Start>, Rest...> : widened_by_options<widened<T, Start>, Rest...> {
  static_assert(cuda::std::is_convertible_v<Start, T>, "coop: the initial value must convert to the items' type");
};
template <class T, class Total, class... Rest>
  requires(sizeof(Total) > sizeof(T))
struct widened_by_options<T, aggregate_t<Total>, Rest...> : widened_by_options<widened<T, Total>, Rest...> {};
template <class T, class Callback, class... Rest>
struct widened_by_options<T, prefix_t<Callback>, Rest...>
    : widened_by_options<typename widened_by_call<T, Callback, T>::type, Rest...> {};

/// The type in which items are combined, so that no number of the call is narrowed. A sum of flags counts them.
template <class Item, class Function, class... Options>
COOP_HOST_DEVICE constexpr auto combined_type() {
  using held = typename widened_by_options<Item, cuda::std::remove_cvref_t<Options>...>::type;
  if constexpr (known_operator<decltype(lower_operator<held>(cuda::std::declval<const Function&>()))>) {
    return cuda::std::type_identity<held>{};
  } else {
    return widened_by_call<held, Function, const held&, const held&>{};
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
