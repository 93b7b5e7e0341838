// Ranking a group's keys by one digit.
#pragma once

#include <coop/front/bit_ranges.hpp>
#include <coop/front/pairs.cuh>
#include <coop/temp_storage.cuh>

namespace coop {

/// A place for one number for each digit. `Size` is how many it holds, where its type tells.
template <option_kind Kind, class Number = int, cuda::std::size_t Size = ~cuda::std::size_t{0}>
struct digit_output_t {
  static constexpr option_kind kind = Kind;
  static constexpr cuda::std::size_t size = Size;
  Number* first;
};

/// A pointer to integers of 32 bits or more, or a C array of them, in shared or global memory.
template <class Output, class Number = cuda::std::remove_pointer_t<cuda::std::decay_t<Output>>>
concept digit_output = cuda::std::is_pointer_v<cuda::std::decay_t<Output>> && cuda::std::integral<Number> &&
                       !cuda::std::is_const_v<Number> && sizeof(Number) >= sizeof(int);

namespace detail {

template <option_kind Kind, class Output, class Plain = cuda::std::remove_cvref_t<Output>>
using digit_output_for =
    digit_output_t<Kind, cuda::std::remove_pointer_t<cuda::std::decay_t<Output>>,
                   cuda::std::is_bounded_array_v<Plain> ? cuda::std::extent_v<Plain> : ~cuda::std::size_t{0}>;

template <option_kind Kind, int DigitBits, class... Options>
COOP_HOST_DEVICE constexpr auto digit_output_in(const Options&... options) {
  if constexpr (option_set<Options...>::template has<Kind>) {
    static_assert(option_type<Kind, Options...>::size >= 1U << DigitBits,
                  "coop: digit_counts and digit_prefixes need room for every digit");
    return find_option<Kind>(options...).first;
  } else {
    return no_value{};
  }
}

template <int DigitBits, class... Options>
COOP_HOST_DEVICE constexpr auto digit_outputs_in(const Options&... options) {
  auto counts = digit_output_in<option_kind::digit_counts, DigitBits>(options...);
  auto prefixes = digit_output_in<option_kind::digit_prefixes, DigitBits>(options...);
  constexpr bool descending = option_set<Options...>::template has<option_kind::descending>;
  return digit_outputs<decltype(counts), decltype(prefixes), descending>{counts, prefixes};
}

template <int DigitBits, int Begin>
COOP_DEVICE fixed_bit_range<Begin, Begin + DigitBits> digit_range(fixed_t<Begin> /*begin*/) {
  return {};
}

template <int DigitBits, cuda::std::integral Position>
COOP_DEVICE bit_range digit_range(Position begin) {
  const int narrow = min_of(narrowed_count<int>(begin), INT32_MAX - DigitBits);
  return {narrow, narrow + DigitBits};
}

template <class Number>
inline constexpr bool is_fixed = false;
template <int Number>
inline constexpr bool is_fixed<fixed_t<Number>> = true;

}  // namespace detail

/// `counts[digit]` receives how many valid keys have that digit. All members can read it when the call returns.
template <digit_output Output>
COOP_HOST_DEVICE constexpr detail::digit_output_for<option_kind::digit_counts, Output> digit_counts(Output&& counts) {
  return {counts};
}

/// The same for how many are ranked before that digit.
template <digit_output Output>
COOP_HOST_DEVICE constexpr detail::digit_output_for<option_kind::digit_prefixes, Output> digit_prefixes(
    Output&& prefixes) {
  return {prefixes};
}

/// An integer, or a `fixed` one.
template <class Position>
concept bit_position = cuda::std::integral<Position> || detail::is_fixed<Position>;

/// The problem of `radix_rank<DigitBits>` with arguments of these types, less the position, for `explain` and
/// `temp_storage_for`.
template <int DigitBits, kernel_group Group, thread_items Keys, class... Options>
using radix_rank_problem_for =
    radix_rank_problem<typename Group::team_type, DigitBits, detail::item_count<Keys>,
                       rank_traits{.stable = !detail::option_set<Options...>::template has<option_kind::unordered>,
                                   .partial = detail::option_set<Options...>::template has<option_kind::valid_items>},
                       decltype(detail::digit_outputs_in<DigitBits>(cuda::std::declval<const Options&>()...)),
                       detail::registry_in<Options...>>;

/// Where each key would stand after a stable sort by its `DigitBits` bits from `begin` on. An invalid item keeps its
/// position, so the ranks always suit `scatter`.
template <int DigitBits, kernel_group Group, thread_items Keys, bit_position Position, class... Options>
[[nodiscard]] COOP_DEVICE thread_data<int, detail::item_count<Keys>> radix_rank(const Group& group, const Keys& keys,
                                                                                Position begin, Options&&... options) {
  using given = detail::option_set<Options...>;
  detail::check_ordering_call<Group>();
  static_assert(DigitBits >= 1 && DigitBits <= 8, "coop: a digit has 1 to 8 bits");
  static_assert(
      given::template are_among<option_kind::descending, option_kind::unordered, option_kind::digit_counts,
                                option_kind::digit_prefixes, option_kind::valid_items, option_kind::temp_storage,
                                option_kind::use>() &&
          !detail::has_sentinel<Options...>,
      "coop: radix_rank takes only descending, unordered, digit_counts, digit_prefixes, valid_items without a "
      "sentinel, a temp_storage and use");
  const auto range = detail::digit_range<DigitBits>(begin);
  if (!detail::check_range<detail::item_type<Keys>>(range)) hardware::trap("coop: the digit must lie within the key");

  const auto team = group.team();
  radix_rank_problem_for<DigitBits, Group, Keys, cuda::std::remove_cvref_t<Options>...> problem{
      team,
      {},
      static_cast<int>(detail::valid_items_in<detail::item_count<Keys>>(team, options...)),
      detail::digit_outputs_in<DigitBits>(options...)};
  problem.template set_digits<given::template has<option_kind::descending>>(
      [&](int index) { return bits_from(detail::items_in<Keys>::get(keys, index), range.begin); });
  detail::solve_with(problem, options...);
  return problem.digits;
}

}  // namespace coop
