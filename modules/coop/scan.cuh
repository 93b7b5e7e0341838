// Running totals over a group's blocked tile. After the items comes an associative operator, which is the sum if left
// out.
#pragma once

#include <coop/front/combining.cuh>
#include <coop/temp_storage.cuh>

namespace coop {
namespace detail {

template <class T, class... Options>
COOP_HOST_DEVICE constexpr auto seed_in(const Options&... options) {
  using given = option_set<Options...>;
  if constexpr (given::template has<option_kind::prefix>) {
    static_assert(!given::template has<option_kind::initial>,
                  "coop: a scan takes initial or prefix, not both. Start the callback's running total at that value");
    auto* callback = find_option<option_kind::prefix>(options...).callback;
    return called_seed<cuda::std::remove_pointer_t<decltype(callback)>>{callback};
  } else if constexpr (given::template has<option_kind::initial>) {
    return fixed_seed<T>{static_cast<T>(find_option<option_kind::initial>(options...).value)};
  } else {
    return no_seed{};
  }
}

template <bool Inclusive, class Group, class Combining, class... Options>
using scan_problem_of =
    scan_problem<typename Group::team_type, typename Combining::type, Combining::items,
                 typename Combining::operator_type,
                 decltype(seed_in<typename Combining::type>(cuda::std::declval<const Options&>()...)),
                 scan_traits{Inclusive, Combining::partial, Combining::given::template has<option_kind::aggregate>},
                 registry_in<Options...>>;

template <bool Inclusive, class Group, class Data, class Function, class... Options>
COOP_DEVICE auto scan_by(const Group& group, const Data& data, const Function& function, Options&... options) {
  using call = combining<Data, cuda::std::decay_t<Function>, Options...>;
  using type = typename call::type;
  static_assert(
      call::given::template are_among<option_kind::initial, option_kind::prefix, option_kind::aggregate,
                                      option_kind::valid_items, option_kind::temp_storage, option_kind::use>(),
      "coop: a scan takes only initial, prefix, aggregate, valid_items, a temp_storage and use");
  const auto team = group.team();
  scan_problem_of<Inclusive, Group, call, Options...> problem{
      team,
      call::convert(data),
      lower_operator<type, cuda::std::decay_t<Function>>(function),
      seed_in<type>(options...),
      static_cast<int>(valid_items_in<call::items>(team, options...)),
      call::nothing()};
  if (!call::partial || problem.valid_items > 0) solve_with(problem, options...);
  if constexpr (call::given::template has<option_kind::aggregate>) {
    *find_option<option_kind::aggregate>(options...).total = problem.total;
  }
  fill_tail(team, problem.data, options...);
  return problem.data;
}

template <bool Inclusive, class Group, class Data, class... Rest>
COOP_DEVICE auto scan_with(const Group& group, const Data& data, Rest&... rest) {
  if constexpr (names_function<Rest...>) {
    return scan_by<Inclusive>(group, data, rest...);
  } else {
    return scan_by<Inclusive>(group, data, default_function{}, rest...);
  }
}

}  // namespace detail

/// The problem of `inclusive_scan` with arguments of these types, for `explain` and `temp_storage_for`. It stands for
/// `exclusive_scan` too, which needs the same scratch.
template <kernel_group Group, thread_items Data, class Function = detail::default_function, class... Options>
using scan_problem_for =
    detail::scan_problem_of<true, Group, detail::combining<Data, Function, Options...>, Options...>;

/// Each position gets all items up to and including its own, combined.
template <kernel_group Group, thread_items Data, class... Rest>
[[nodiscard]] COOP_DEVICE auto inclusive_scan(const Group& group, const Data& data, Rest&&... rest) {
  return detail::scan_with<true>(group, data, rest...);
}

/// Each position gets all items before its own, combined. Without `initial` or `prefix`, the first gets the identity of
/// a standard operator on numbers, and else zero bytes.
template <kernel_group Group, thread_items Data, class... Rest>
[[nodiscard]] COOP_DEVICE auto exclusive_scan(const Group& group, const Data& data, Rest&&... rest) {
  return detail::scan_with<false>(group, data, rest...);
}

}  // namespace coop
