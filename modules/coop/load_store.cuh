// Moving a group's blocked tile from and to memory.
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

namespace detail {

template <class Family, class Group, class T, int Items, class Iterator, class... Options>
COOP_DEVICE thread_data<T, Items> transfer(const Group& group, const thread_data<T, Items>& data, Iterator memory,
                                           Options&... options) {
  using given = option_set<Options...>;
  static_assert(given::template are_among<option_kind::valid_items, option_kind::temp_storage, option_kind::use>(),
                "coop: load and store take only valid_items, a temp_storage and use");
  transfer_problem<Family, typename Group::team_type, T, Items, Iterator, given::template has<option_kind::valid_items>,
                   registry_in<Options...>>
      problem{group.team(), data, memory, valid_items_in<Group::size() * Items>(options...)};
  solve_with(problem, options...);
  return problem.data;
}

}  // namespace detail

/// Reads the tile that starts at `first`. Invalid positions are not read, and hold the sentinel or else zero bytes.
template <int Items, kernel_group Group, tile_iterator Iterator, class... Options>
[[nodiscard]] COOP_DEVICE auto load(const Group& group, Iterator first, Options&&... options) {
  const auto zeros =
      detail::make_items<Items>([](int /*index*/) { return detail::zeroed<cuda::std::iter_value_t<Iterator>>(); });
  auto data = detail::transfer<load_family>(group, zeros, first, options...);
  detail::fill_tail(group.team(), data, options...);
  return data;
}

/// Writes the tile to `first`. Invalid positions are not written.
template <kernel_group Group, tile_iterator Iterator, thread_items Data, class... Options>
COOP_DEVICE void store(const Group& group, Iterator first, const Data& data, Options&&... options) {
  static_assert(!detail::has_sentinel<Options...>, "coop: store writes only valid items, so it takes no sentinel");
  detail::transfer<store_family>(group, detail::to_thread_data(data), first, options...);
}

}  // namespace coop
