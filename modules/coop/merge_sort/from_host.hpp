// Merge sort on the whole GPU.
#pragma once

#include <limits>

#include <coop/front/host_call.hpp>
#include <coop/front/order_option.hpp>
#include <coop/registry/families/merge_sort.hpp>

namespace coop {
namespace detail {

template <class Architectures, class Value, class Keys, class KeysOut, class ValuesIn, class ValuesOut,
          class... Options>
void merge_sort_on_device(host_call& call, Keys& keys, KeysOut& keys_out, ValuesIn values_in, ValuesOut values_out,
                          const Options&... options) {
  using given = option_set<Options...>;
  using key = element_of<Keys>;
  static_assert(given::template are_among<option_kind::descending, option_kind::stable, option_kind::by,
                                          option_kind::scratch, option_kind::use>(),
                "coop: merge sort from the host takes only descending, stable, by, scratch, scratch_size and use");
  static_assert(
      !calls_through_pointer<order_type_in<key, Options...>>,
      "coop: the GPU cannot call a function pointer from the host. Give by(...) a function object or a lambda");
  static_assert(item<key> && item<Value>, "coop: keys and values must be trivially copyable and assignable");

  call.reads("keys", keys);
  call.writes("keys_out", keys_out, "keys");
  device_merge_sort_problem<device_team<Architectures>, key, Value, decltype(input_of(keys)),
                            decltype(output_of<key>(keys_out)), ValuesIn, ValuesOut, order_type_in<key, Options...>,
                            given::template has<option_kind::stable>, registry_in<Options...>>
      problem{{call.stream()},
              input_of(keys),
              output_of<key>(keys_out),
              values_in,
              values_out,
              static_cast<std::int64_t>(std::size(keys)),
              order_in<key>(options...)};
  call.solve(problem, options...);
}

}  // namespace detail

/// Enqueues a sort of `keys` into `keys_out`, which may be `keys` itself.
template <device_range Keys, device_output KeysOut, class... Options,
          class Architectures = hardware::compiled_architectures>
void merge_sort_keys(const device& gpu, Keys&& keys, KeysOut&& keys_out, const Options&... options) {
  detail::host_call call{"merge_sort_keys", gpu, static_cast<std::size_t>(std::size(keys))};
  detail::merge_sort_on_device<Architectures, no_value>(call, keys, keys_out, static_cast<const no_value*>(nullptr),
                                                        static_cast<no_value*>(nullptr), options...);
}

/// Enqueues a sort of `keys` that moves each value with its key. Each output may be its own input.
template <device_range Keys, device_values Values, device_output KeysOut, device_output ValuesOut, class... Options,
          class Architectures = hardware::compiled_architectures>
void merge_sort_pairs(const device& gpu, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                      const Options&... options) {
  const auto count = static_cast<std::size_t>(std::size(keys));
  detail::host_call call{"merge_sort_pairs", gpu, count};
  call.reads("values", values);
  call.writes("values_out", values_out, "values");
  const auto sort = [&]<class Value>(auto values_in, std::type_identity<Value>) {
    detail::merge_sort_on_device<Architectures, Value>(call, keys, keys_out, values_in,
                                                       detail::output_of<Value>(values_out), options...);
  };

  if constexpr (!device_range<ValuesOut>) {
    sort(static_cast<const no_value*>(nullptr), std::type_identity<no_value>{});
  } else if constexpr (device_range<Values>) {
    sort(detail::input_of(values), std::type_identity<detail::element_of<Values>>{});
  } else {
    using index = detail::element_of<ValuesOut>;
    static_assert(std::is_integral_v<index> && (sizeof(index) == 4 || sizeof(index) == 8),
                  "coop: indices need an output of 32- or 64-bit integers");
    if (count != 0 && count - 1 > static_cast<std::size_t>(std::numeric_limits<index>::max())) {
      call.refuse("the indices of " + std::to_string(count) + " keys do not fit values_out; give it 64-bit integers");
    }
    sort(data_or_positions<index>{nullptr}, std::type_identity<index>{});
  }
}

}  // namespace coop
