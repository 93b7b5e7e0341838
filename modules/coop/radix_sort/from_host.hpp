// Radix sort on the whole GPU. It is always stable.
#pragma once

#include <coop/front/bit_ranges.hpp>
#include <coop/front/device_sort.hpp>

namespace coop {
namespace detail {

template <class Key, bool Descending, class Range>
auto radix_order(const Range& range) {
  if constexpr (key_bits<Key, Range>::is_whole_key) {
    return builtin_order<Key, Descending>{};
  } else {
    return bit_order<Key, Range, Descending>{{}, {range}};
  }
}

template <class Architectures, class Device, class Keys, class Values, class KeysOut, class ValuesOut, class... Options>
void radix_sort_on_device(const char* name, const Device& gpu, Keys& keys, Values& values, KeysOut& keys_out,
                          ValuesOut& values_out, const Options&... options) {
  using given = option_set<Options...>;
  using key = element_of<Keys>;
  static_assert(
      given::template are_among<option_kind::descending, option_kind::stable, option_kind::bits,
                                option_kind::stored_count, option_kind::scratch, option_kind::tune, option_kind::use>(),
      "coop: radix sort from the host takes only descending, stable, bits, valid_items(pointer), scratch, "
      "scratch_size, "
      "tune and use");
  host_call call{name, gpu, static_cast<std::size_t>(std::size(keys))};
  const auto range = range_in<key>(options...);
  if (!check_range<key>(range)) call.refuse("the range of bits must lie within the key, and not end before it begins");
  sort_on_device<radix_sort_family, true, Architectures, Device>(
      call, keys, values, keys_out, values_out, radix_order<key, given::template has<option_kind::descending>>(range),
      options...);
}

}  // namespace detail

/// Enqueues a sort of `keys` into `keys_out`, which may be `keys` itself.
template <whole_gpu Device = device, device_range Keys, device_output KeysOut, class... Options,
          class Architectures = hardware::compiled_architectures>
void radix_sort_keys(const Device& gpu, Keys&& keys, KeysOut&& keys_out, const Options&... options) {
  detail::radix_sort_on_device<Architectures>("radix_sort_keys", gpu, keys, detail::no_values, keys_out,
                                              detail::no_values, options...);
}

/// Enqueues a sort of `keys` that moves each value with its key. Each output may be its own input.
template <whole_gpu Device = device, device_range Keys, device_values Values, device_output KeysOut,
          device_output ValuesOut, class... Options, class Architectures = hardware::compiled_architectures>
void radix_sort_pairs(const Device& gpu, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                      const Options&... options) {
  detail::radix_sort_on_device<Architectures>("radix_sort_pairs", gpu, keys, values, keys_out, values_out, options...);
}

}  // namespace coop
