// Moving a group's tile from and to memory.
#pragma once

#include <cuda/std/iterator>

#include <coop/front/group_arguments.cuh>
#include <coop/registry/families/load_store.hpp>
#include <coop/temp_storage.cuh>

namespace coop {

/// A pointer or a random-access iterator. Not an array object, of which a call would only see a copy.
template <class Iterator>
concept tile_iterator = requires(const Iterator& first) {
  first[0];
  *(first + 1);
};

/// The problems of `load` and `store`, for `explain` and `temp_storage_for`. Blocks move a blocked tile one by one.
template <class Family, kernel_group Group, class T, int Items, class Iterator, class... Options>
using transfer_problem_for =
    transfer_problem<Family,
                     cuda::std::conditional_t<team_across_blocks<typename Group::team_type> &&
                                                  detail::method_in<Options...> != transfer_method::striped,
                                              block_team<Group::team_type::block_size>, typename Group::team_type>,
                     T, Items, Iterator, detail::method_in<Options...>,
                     detail::option_set<Options...>::template has<option_kind::valid_items>,
                     detail::registry_in<Options...>>;

template <int Items, kernel_group Group, tile_iterator Iterator, class... Options>
using load_problem =
    transfer_problem_for<load_family, Group, cuda::std::iter_value_t<Iterator>, Items, Iterator, Options...>;

template <kernel_group Group, tile_iterator Iterator, thread_items Data, class... Options>
using store_problem =
    transfer_problem_for<store_family, Group, detail::item_type<Data>, detail::item_count<Data>, Iterator, Options...>;

namespace detail {

template <class Family, class Group, class T, int Items, class Iterator, class... Options>
COOP_DEVICE thread_data<T, Items> transfer(const Group& group, const thread_data<T, Items>& data, Iterator memory,
                                           Options&... options) {
  using given = option_set<Options...>;
  static_assert(given::template are_among<option_kind::valid_items, option_kind::method, option_kind::temp_storage,
                                          option_kind::use>(),
                "coop: load and store take only valid_items, one of direct, vectorised, transposed and striped, a "
                "temp_storage and use");
  using team = typename Group::team_type;
  transfer_problem<Family, team, T, Items, Iterator, method_in<Options...>,
                   given::template has<option_kind::valid_items>, registry_in<Options...>>
      whole{group.team(), data, memory, valid_items_in<Items>(group.team(), options...)};
  static_assert(method_in<Options...> != transfer_method::vectorised || plain_memory<decltype(whole)>,
                "coop: vectorised needs a pointer to the items' own type");
  auto problem = [&]() -> transfer_problem_for<Family, Group, T, Items, Iterator, Options...> {
    if constexpr (team_across_blocks<team> && method_in<Options...> != transfer_method::striped) {
      return share_of(whole, part_of(whole.team));
    } else {
      return whole;
    }
  }();
  solve_with(problem, options...);
  return problem.data;
}

}  // namespace detail

/// Reads the tile that starts at `first`. Invalid positions are not read, and hold the sentinel or else zero bytes.
template <int Items, kernel_group Group, tile_iterator Iterator, class... Options>
[[nodiscard]] COOP_DEVICE auto load(const Group& group, Iterator first, Options&&... options) {
  const auto fill = detail::sentinel_in<cuda::std::iter_value_t<Iterator>>(options...);
  return detail::transfer<load_family>(group, detail::make_items<Items>([&](int /*index*/) { return fill; }), first,
                                       options...);
}

/// Writes the tile to `first`. Invalid positions are not written.
template <kernel_group Group, tile_iterator Iterator, thread_items Data, class... Options>
COOP_DEVICE void store(const Group& group, Iterator first, const Data& data, Options&&... options) {
  static_assert(!detail::has_sentinel<Options...>, "coop: store writes only valid items, so it takes no sentinel");
  detail::transfer<store_family>(group, detail::to_thread_data(data), first, options...);
}

}  // namespace coop
