// What the sorts and the top-k from the host have in common.
#pragma once

#include <algorithm>
#include <limits>

#include <coop/backends/device_sort/default_policy.hpp>
#include <coop/front/host_call.hpp>
#include <coop/front/order_option.hpp>

namespace coop::detail {

/// The values of a sort of keys alone.
inline constexpr discard_t no_values{};

/// Whether the order is that of an aggregate's fields, and they make a number that sorts as fast as a built-in key.
template <class Key, class... Options>
concept ordered_as_number = !option_set<Options...>::template has<option_kind::by> && !builtin_key<Key> &&
                            radix_key<Key> && radix_bits<Key> <= 64;

template <class Key, bool Reversed, class... Options>
auto directed_device_order_in(const Options&... options) {
  if constexpr (ordered_as_number<Key, Options...>) {
    return bit_order<Key, fixed_bit_range<0, radix_bits<Key>>, Reversed>{};
  } else {
    static_assert(
        !calls_through_pointer<order_type_in<Key, Options...>>,
        "coop: the GPU cannot call a function pointer from the host. Give by(...) a function object or a lambda");
    return directed_order_in<Key, Reversed>(options...);
  }
}

template <class Key, class... Options>
auto device_order_in(const Options&... options) {
  return directed_device_order_in<Key, option_set<Options...>::template has<option_kind::descending>>(options...);
}

/// A `bit_order` allows no other sort.
template <class Key, class... Options>
inline constexpr bool is_stable_on_device =
    ordered_as_number<Key, Options...> || option_set<Options...>::template has<option_kind::stable>;

/// The type that is really sorted with the keys.
template <class Values, class ValuesOut>
constexpr auto sorted_value() {
  if constexpr (!device_range<ValuesOut>) {
    return std::type_identity<no_value>{};
  } else if constexpr (device_range<Values>) {
    return std::type_identity<element_of<Values>>{};
  } else {
    using index = element_of<ValuesOut>;
    static_assert(std::is_integral_v<index> && (sizeof(index) == 4 || sizeof(index) == 8),
                  "coop: indices need an output of 32- or 64-bit integers");
    return std::type_identity<index>{};
  }
}

template <class Value, class Values>
auto values_input(Values& values) {
  if constexpr (device_range<Values> && !std::is_same_v<Value, no_value>) {
    return input_of(values);
  } else {
    return static_cast<const Value*>(nullptr);
  }
}

/// The most items that can be sorted together, for the sake of their indices.
template <class Values, class Value>
constexpr std::int64_t most_indexed() {
  if constexpr (device_range<Values> || sizeof(Value) != 4) {
    return INT64_MAX;
  } else {
    return std::int64_t{std::numeric_limits<Value>::max()} + 1;
  }
}

template <class Values, class Value>
void require_room_for_indices(const host_call& call, std::int64_t count) {
  if (count > most_indexed<Values, Value>()) {
    call.refuse("the indices of " + std::to_string(count) + " keys do not fit values_out; give it 64-bit integers");
  }
}

/// Rows are refused at once. A segment's length is known only on the GPU.
template <class Values, class Value, class Layout>
void bound_by_indices(const host_call& call, Layout& layout) {
  if (layout.is_rows) require_room_for_indices<Values, Value>(call, layout.longest);
  layout.longest = std::min(layout.longest, most_indexed<Values, Value>());
}

/// The types of one call.
template <class Family, class Architectures, class Device, class Keys, class Values, class ValuesOut, class... Options>
struct sort_call_types {
  using key = element_of<Keys>;
  using value = typename decltype(sorted_value<Values, ValuesOut>())::type;
  static_assert(item<key> && item<value>, "coop: keys and values must be trivially copyable and assignable");
  using untuned = default_selector<Family, key, value>;
  using selector = selector_in<Family, untuned, Device, Options...>;
  static_assert(std::is_same_v<selector, untuned> || !std::is_same_v<Architectures, architecture_list<>>,
                "coop: the kernels in libcoop.a cannot be tuned. Move this call to a .cu file");
  using policies = typename selected_policies<selector, Architectures>::type;

  template <class Order, bool Stable, class Policies = policies>
  using kind = sort_kind<device_team<Architectures>, key, value, Order, Stable, Policies, registry_in<Options...>>;
};

template <class Kind, class Keys, class Values, class KeysOut, class ValuesOut>
auto checked_sort_problem(host_call& call, Keys& keys, Values& values, KeysOut& keys_out, ValuesOut& values_out,
                          const device_count& count, const typename Kind::order_type& order) {
  using key = typename Kind::key_type;
  using value = typename Kind::value_type;
  call.reads("values", values);
  call.writes("values_out", values_out, "values");
  call.reads("keys", keys);
  call.writes("keys_out", keys_out, "keys");
  return device_sort_problem<Kind, decltype(input_of(keys)), decltype(output_of<key>(keys_out)),
                             decltype(values_input<value>(values)), decltype(output_of<value>(values_out))>{
      {},
      {call.stream()},
      input_of(keys),
      output_of<key>(keys_out),
      values_input<value>(values),
      output_of<value>(values_out),
      count,
      order};
}

template <class Family, bool Stable, class Architectures, class Device, class Keys, class Values, class KeysOut,
          class ValuesOut, class Order, class... Options>
void sort_on_device(host_call& call, Keys& keys, Values& values, KeysOut& keys_out, ValuesOut& values_out,
                    const Order& order, const Options&... options) {
  using types = sort_call_types<Family, Architectures, Device, Keys, Values, ValuesOut, Options...>;
  auto problem = checked_sort_problem<typename types::template kind<Order, Stable>>(
      call, keys, values, keys_out, values_out, call.count_in(options...), order);
  require_room_for_indices<Values, typename types::value>(call, problem.count.bound);
  call.solve(problem, options...);
}

}  // namespace coop::detail
