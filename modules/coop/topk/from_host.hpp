// Top-k on the whole GPU: of an array, or of each of its rows or segments.
#pragma once

#include <coop/backends/device_topk/default_policy.hpp>
#include <coop/front/device_sort.hpp>
#include <coop/layouts.hpp>

namespace coop {

/// The k of a host call: one number for all rows, or what `at_most` returns.
class row_k {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a plain number is a k
  template <std::integral Count>
  row_k(Count k) : k_{detail::narrowed_count<std::int64_t>(k)} {}
  template <int Number>
  row_k(fixed_t<Number> /*k*/) : k_{Number} {}  // NOLINT(google-explicit-constructor)
  row_k(std::int64_t bound, stored_integers each, std::size_t count) : k_{bound, each}, count_{count} {}

  [[nodiscard]] device_count checked(detail::host_call& call, std::int64_t rows) const {
    if (k_.bound < 0) call.refuse("k is negative");
    if (rows != 0 && k_.bound > INT64_MAX / rows) call.refuse("the result is larger than any memory");
    if (count_ == for_all) return k_;
    if (count_ != static_cast<std::size_t>(rows))
      call.refuse("at_most has " + std::to_string(count_) + " counts for " + std::to_string(rows) + " rows");
    call.reads_integers("the array of k", k_.stored, count_);
    return k_;
  }

 private:
  static constexpr std::size_t for_all = SIZE_MAX;
  device_count k_;
  std::size_t count_ = for_all;
};

/// A k for each row, which the GPU reads when the call runs. Every row has `bound` outputs.
template <device_range Counts>
row_k at_most(std::int64_t bound, Counts&& counts) {
  static_assert(std::is_pointer_v<decltype(detail::first_of(counts))>, "coop: the counts in at_most must be an array");
  return {bound, stored_integers::at(detail::input_of(counts)), static_cast<std::size_t>(std::size(counts))};
}

namespace detail {

template <class Architectures, class Device, class Keys, class Values, class KeysOut, class ValuesOut, class Layout,
          class... Options>
void select_on_device(const char* name, const Device& gpu, Keys& keys, Values& values, KeysOut& keys_out,
                      ValuesOut& values_out, const row_k& k, const Layout& layout, const Options&... options) {
  using given = option_set<Options...>;
  static_assert(given::template are_among<option_kind::smallest, option_kind::unordered, option_kind::by,
                                          option_kind::scratch, option_kind::tune, option_kind::use>(),
                "coop: top-k from the host takes only smallest, unordered, by, scratch, scratch_size, tune and use");
  using types = sort_call_types<topk_family, Architectures, Device, Keys, Values, ValuesOut, Options...>;
  const auto order =
      directed_device_order_in<typename types::key, !given::template has<option_kind::smallest>>(options...);
  using kind = typename types::template kind<std::remove_const_t<decltype(order)>, true>;

  host_call call{name, gpu, static_cast<std::size_t>(std::size(keys))};
  const Layout checked = checked_layout(call, layout);
  const device_count counts = k.checked(call, layout.count);
  call.gives(layout.count * counts.bound);
  auto items = checked_sort_problem<kind>(call, keys, values, keys_out, values_out, call.count_in(), order);
  device_topk_problem<decltype(items), Layout, !given::template has<option_kind::unordered>> problem{
      items, checked, counts, std::is_same_v<std::remove_cv_t<Values>, indices_t>};
  bound_by_indices<Values, typename types::value>(call, problem.layout);
  call.solve(problem, options...);
}

template <class Keys>
segment_layout<> as_one_row(Keys& keys) {
  return rows(1, static_cast<std::int64_t>(std::size(keys)));
}

}  // namespace detail

/// Enqueues the choice of each row's `k` greatest keys, best first. Row `i` has the outputs from `i * k` on. Among
/// equal keys the earlier is better.
template <whole_gpu Device = device, device_range Keys, device_output KeysOut, class Begins, class Ends,
          class... Options, class Architectures = hardware::compiled_architectures>
void topk_keys(const Device& gpu, Keys&& keys, KeysOut&& keys_out, const row_k& k,
               const segment_layout<Begins, Ends>& layout, const Options&... options) {
  detail::select_on_device<Architectures>("topk_keys", gpu, keys, detail::no_values, keys_out, detail::no_values, k,
                                          layout, options...);
}

/// The same for a whole array.
template <whole_gpu Device = device, device_range Keys, device_output KeysOut, class... Options,
          class Architectures = hardware::compiled_architectures>
void topk_keys(const Device& gpu, Keys&& keys, KeysOut&& keys_out, const row_k& k, const Options&... options) {
  detail::select_on_device<Architectures>("topk_keys", gpu, keys, detail::no_values, keys_out, detail::no_values, k,
                                          detail::as_one_row(keys), options...);
}

/// The same with the keys' values. `indices` count from their row's start.
template <whole_gpu Device = device, device_range Keys, device_values Values, device_output KeysOut,
          device_output ValuesOut, class Begins, class Ends, class... Options,
          class Architectures = hardware::compiled_architectures>
void topk_pairs(const Device& gpu, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                const row_k& k, const segment_layout<Begins, Ends>& layout, const Options&... options) {
  detail::select_on_device<Architectures>("topk_pairs", gpu, keys, values, keys_out, values_out, k, layout, options...);
}

template <whole_gpu Device = device, device_range Keys, device_values Values, device_output KeysOut,
          device_output ValuesOut, class... Options, class Architectures = hardware::compiled_architectures>
void topk_pairs(const Device& gpu, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                const row_k& k, const Options&... options) {
  detail::select_on_device<Architectures>("topk_pairs", gpu, keys, values, keys_out, values_out, k,
                                          detail::as_one_row(keys), options...);
}

}  // namespace coop
