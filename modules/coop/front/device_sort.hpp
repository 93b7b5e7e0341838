// What merge sort and radix sort from the host have in common, which is all but their order.
#pragma once

#include <limits>

#include <coop/backends/device_sort/default_policy.hpp>
#include <coop/front/host_call.hpp>

namespace coop::detail {

/// The values of a sort of keys alone.
inline constexpr discard_t no_values{};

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
auto values_input(const host_call& call, Values& values) {
  if constexpr (std::is_same_v<Value, no_value>) {
    return static_cast<const no_value*>(nullptr);
  } else if constexpr (device_range<Values>) {
    return input_of(values);
  } else {
    if (call.count() != 0 && call.count() - 1 > static_cast<std::size_t>(std::numeric_limits<Value>::max())) {
      call.refuse("the indices of " + std::to_string(call.count()) +
                  " keys do not fit values_out; give it 64-bit integers");
    }
    return static_cast<const Value*>(nullptr);
  }
}

template <class Family, bool Stable, class Architectures, class Device, class Keys, class Values, class KeysOut,
          class ValuesOut, class Order, class... Options>
void sort_on_device(host_call& call, Keys& keys, Values& values, KeysOut& keys_out, ValuesOut& values_out,
                    const Order& order, const Options&... options) {
  using key = element_of<Keys>;
  using value = typename decltype(sorted_value<Values, ValuesOut>())::type;
  static_assert(item<key> && item<value>, "coop: keys and values must be trivially copyable and assignable");
  using untuned = default_sort_selector<Family, key, value>;
  using selector = selector_in<Family, untuned, Device, Options...>;
  static_assert(std::is_same_v<selector, untuned> || !std::is_same_v<Architectures, architecture_list<>>,
                "coop: the kernels in libcoop.a cannot be tuned. Move this call to a .cu file");
  using kind = sort_kind<device_team<Architectures>, key, value, Order, Stable,
                         typename selected_policies<selector, Architectures>::type, registry_in<Options...>>;

  call.reads("values", values);
  call.writes("values_out", values_out, "values");
  call.reads("keys", keys);
  call.writes("keys_out", keys_out, "keys");
  device_sort_problem<kind, decltype(input_of(keys)), decltype(output_of<key>(keys_out)),
                      decltype(values_input<value>(call, values)), decltype(output_of<value>(values_out))>
      problem{{},
              {call.stream()},
              input_of(keys),
              output_of<key>(keys_out),
              values_input<value>(call, values),
              output_of<value>(values_out),
              call.count_in(options...),
              order};
  call.solve(problem, options...);
}

}  // namespace coop::detail
