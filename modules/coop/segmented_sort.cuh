// segmented_sort_keys and segmented_sort_pairs, which sort each segment or row of an array on the whole GPU.
#pragma once

#include <coop/front/device_sort.hpp>
#include <coop/layouts.hpp>

namespace coop {

template <class Key, class Value>
struct double_buffer_t {
  static constexpr option_kind kind = option_kind::double_buffer;
  counted<Key*> keys;
  counted<Value*> values;
};

/// An option: the sort works in these arrays, which are as long as the data, and needs next to no scratch. The result
/// is in the outputs, as ever.
template <device_range Keys, device_range Values>
auto double_buffer(Keys&& keys, Values&& values) {
  using key = detail::element_of<Keys>;
  using value = detail::element_of<Values>;
  static_assert(std::is_same_v<decltype(detail::first_of(keys)), key*> &&
                    std::is_same_v<decltype(detail::first_of(values)), value*>,
                "coop: a double_buffer is made of writable arrays");
  return double_buffer_t<key, value>{{detail::first_of(keys), std::size(keys)},
                                     {detail::first_of(values), std::size(values)}};
}

template <device_range Keys>
auto double_buffer(Keys&& keys) {
  return double_buffer(keys, counted<no_value*>{nullptr, 0});
}

namespace detail {

template <class Problem, class Key, class Value>
void take_double_buffer(host_call& call, Problem& problem, const double_buffer_t<Key, Value>& spare) {
  static_assert(std::is_same_v<Key, typename Problem::key_type> &&
                    (!Problem::has_values || std::is_same_v<Value, typename Problem::value_type>),
                "coop: a double_buffer needs an array of the keys' type and, for pairs, one of the values'");
  call.writes("the double buffer's keys", spare.keys, "");
  problem.spare_keys = spare.keys.begin();
  if constexpr (Problem::has_values) {
    call.writes("the double buffer's values", spare.values, "");
    problem.spare_values = spare.values.begin();
  }
}

template <class Architectures, class Device, class Keys, class Values, class KeysOut, class ValuesOut, class Layout,
          class... Options>
void sort_segments(const char* name, const Device& gpu, Keys& keys, Values& values, KeysOut& keys_out,
                   ValuesOut& values_out, const Layout& layout, const Options&... options) {
  using given = option_set<Options...>;
  static_assert(
      given::template are_among<option_kind::descending, option_kind::stable, option_kind::by,
                                option_kind::double_buffer, option_kind::scratch, option_kind::tune,
                                option_kind::use>(),
      "coop: segmented sort takes only descending, stable, by, double_buffer, scratch, scratch_size, tune and use");
  using types = sort_call_types<segmented_sort_family, Architectures, Device, Keys, Values, ValuesOut, Options...>;
  using key = typename types::key;
  using sort_policies = typename selected_policies<within_segments<typename types::policies>, Architectures>::type;
  using kind = typename types::template kind<decltype(device_order_in<key>(options...)),
                                             is_stable_on_device<key, Options...>, sort_policies>;
  constexpr bool is_double_buffered = given::template has<option_kind::double_buffer>;

  host_call call{name, gpu, static_cast<std::size_t>(std::size(keys))};
  auto sort = checked_sort_problem<kind>(call, keys, values, keys_out, values_out, call.count_in(),
                                         device_order_in<key>(options...));
  segmented_sort_problem<decltype(sort), Layout, typename types::policies, is_double_buffered> problem{
      sort, checked_layout(call, layout), nullptr, nullptr};
  bound_by_indices<Values, typename types::value>(call, problem.layout);
  if constexpr (is_double_buffered)
    take_double_buffer(call, problem, find_option<option_kind::double_buffer>(options...));
  call.solve(problem, options...);
}

}  // namespace detail

/// Enqueues a sort of each segment of `keys` into the same positions of `keys_out`, which may be `keys` itself.
template <whole_gpu Device = device, device_range Keys, device_output KeysOut, class Begins, class Ends,
          class... Options, class Architectures = hardware::compiled_architectures>
void segmented_sort_keys(const Device& gpu, Keys&& keys, KeysOut&& keys_out, const segment_layout<Begins, Ends>& layout,
                         const Options&... options) {
  detail::sort_segments<Architectures>("segmented_sort_keys", gpu, keys, detail::no_values, keys_out, detail::no_values,
                                       layout, options...);
}

/// The same, and each value moves with its key. `indices` count from their segment's start.
template <whole_gpu Device = device, device_range Keys, device_values Values, device_output KeysOut,
          device_output ValuesOut, class Begins, class Ends, class... Options,
          class Architectures = hardware::compiled_architectures>
void segmented_sort_pairs(const Device& gpu, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                          const segment_layout<Begins, Ends>& layout, const Options&... options) {
  detail::sort_segments<Architectures>("segmented_sort_pairs", gpu, keys, values, keys_out, values_out, layout,
                                       options...);
}

}  // namespace coop
