// Combining a group's items into one. After the items comes an associative operator, which is the sum if left out.
#pragma once

#include <coop/front/combining.cuh>
#include <coop/temp_storage.cuh>

namespace coop {
namespace detail {

template <bool Broadcast, class Group, class Combining, class... Options>
using reduce_problem_of =
    reduce_problem<typename Group::team_type, typename Combining::type, Combining::items,
                   typename Combining::operator_type, Broadcast, Combining::partial, registry_in<Options...>>;

template <bool Broadcast, class Group, class Data, class Function, class... Options>
COOP_DEVICE auto reduce_by(const Group& group, const Data& data, const Function& function, Options&... options) {
  using call = combining<Data, cuda::std::decay_t<Function>, Options...>;
  using type = typename call::type;
  static_assert(call::given::template are_among<option_kind::initial, option_kind::valid_items,
                                                option_kind::temp_storage, option_kind::use>() &&
                    !has_sentinel<Options...>,
                "coop: reduce takes only initial, valid_items without a sentinel, a temp_storage and use");
  const auto team = group.team();
  reduce_problem_of<Broadcast, Group, call, Options...> problem{
      team, call::convert(data), lower_operator<type, cuda::std::decay_t<Function>>(function),
      static_cast<int>(valid_items_in<call::items>(team, options...)), call::nothing()};
  const bool has_items = !call::partial || problem.valid_items > 0;
  if (has_items) solve_with(problem, options...);

  const bool receives = Broadcast || team.rank() == 0;
  if constexpr (call::has_initial) {
    const auto start = static_cast<type>(find_option<option_kind::initial>(options...).value);
    problem.total = has_items && receives ? problem.combine(start, problem.total) : start;
  }
  if constexpr (Broadcast && (call::has_initial || !call::partial)) {
    return problem.total;
  } else {
    return receives && (has_items || call::has_initial) ? cuda::std::optional<type>{problem.total} : cuda::std::nullopt;
  }
}

template <bool Broadcast, class Group, class Data, class... Rest>
COOP_DEVICE auto reduce_with(const Group& group, const Data& data, Rest&... rest) {
  if constexpr (names_function<Rest...>) {
    return reduce_by<Broadcast>(group, data, rest...);
  } else {
    return reduce_by<Broadcast>(group, data, default_function{}, rest...);
  }
}

}  // namespace detail

/// The problem of `reduce` with arguments of these types, for `explain` and `temp_storage_for`. It stands for the
/// broadcasted call too, which needs the same scratch.
template <kernel_group Group, thread_items Data, class Function = detail::default_function, class... Options>
using reduce_problem_for =
    detail::reduce_problem_of<true, Group, detail::combining<Data, Function, Options...>, Options...>;

/// The total on rank 0, and an empty optional on the others. It is empty there too if there is nothing to combine.
template <kernel_group Group, thread_items Data, class... Rest>
[[nodiscard]] COOP_DEVICE auto reduce(const Group& group, const Data& data, Rest&&... rest) {
  return detail::reduce_with<false>(group, data, rest...);
}

/// The total on every member. With `valid_items` and no `initial` there may be none, so it then comes in an optional.
template <kernel_group Group, thread_items Data, class... Rest>
[[nodiscard]] COOP_DEVICE auto reduce(broadcasted_t /*tag*/, const Group& group, const Data& data, Rest&&... rest) {
  return detail::reduce_with<true>(group, data, rest...);
}

}  // namespace coop
