// Merge sort on the whole GPU.
#pragma once

#include <coop/front/device_sort.hpp>

namespace coop {
namespace detail {

template <class Architectures, class Device, class Keys, class Values, class KeysOut, class ValuesOut, class... Options>
void merge_sort_on_device(const char* name, const Device& gpu, Keys& keys, Values& values, KeysOut& keys_out,
                          ValuesOut& values_out, const Options&... options) {
  using given = option_set<Options...>;
  using key = element_of<Keys>;
  static_assert(
      given::template are_among<option_kind::descending, option_kind::stable, option_kind::by,
                                option_kind::stored_count, option_kind::scratch, option_kind::tune, option_kind::use>(),
      "coop: merge sort from the host takes only descending, stable, by, valid_items(pointer), scratch, scratch_size, "
      "tune and use");
  host_call call{name, gpu, static_cast<std::size_t>(std::size(keys))};
  sort_on_device<merge_sort_family, is_stable_on_device<key, Options...>, Architectures, Device>(
      call, keys, values, keys_out, values_out, device_order_in<key>(options...), options...);
}

}  // namespace detail

/// Enqueues a sort of `keys` into `keys_out`, which may be `keys` itself.
template <whole_gpu Device = device, device_range Keys, device_output KeysOut, class... Options,
          class Architectures = hardware::compiled_architectures>
void merge_sort_keys(const Device& gpu, Keys&& keys, KeysOut&& keys_out, const Options&... options) {
  detail::merge_sort_on_device<Architectures>("merge_sort_keys", gpu, keys, detail::no_values, keys_out,
                                              detail::no_values, options...);
}

/// Enqueues a sort of `keys` that moves each value with its key. Each output may be its own input.
template <whole_gpu Device = device, device_range Keys, device_values Values, device_output KeysOut,
          device_output ValuesOut, class... Options, class Architectures = hardware::compiled_architectures>
void merge_sort_pairs(const Device& gpu, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                      const Options&... options) {
  detail::merge_sort_on_device<Architectures>("merge_sort_pairs", gpu, keys, values, keys_out, values_out, options...);
}

}  // namespace coop
