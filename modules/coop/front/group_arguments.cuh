// Lowering the data and the counts that a group operation is given.
#pragma once

#include <array>

#include <cuda/std/array>
#include <cuda/std/optional>

#include <coop/backends/steps/rearrange.cuh>
#include <coop/groups.cuh>
#include <coop/options.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop {
namespace detail {

template <class T>
struct items_in {
  using type = T;
  static constexpr int count = 1;
  COOP_DEVICE static T get(const T& scalar, int /*index*/) { return scalar; }
};

template <class T, int Count>
struct array_items {
  using type = cuda::std::remove_cv_t<T>;
  static constexpr int count = Count;
  template <class Array>
  COOP_DEVICE static const T& get(const Array& array, int index) {
    return array[index];
  }
};

template <class T, int Count>
struct items_in<thread_data<T, Count>> : array_items<T, Count> {};
template <class T, cuda::std::size_t Count>
struct items_in<cuda::std::array<T, Count>> : array_items<T, Count> {};
template <class T, cuda::std::size_t Count>
struct items_in<std::array<T, Count>> : array_items<T, Count> {};
template <class T, cuda::std::size_t Count>
struct items_in<T[Count]> : array_items<T, Count> {};

template <class Data>
using item_type = typename items_in<cuda::std::remove_cvref_t<Data>>::type;

template <class Data>
inline constexpr int item_count = items_in<cuda::std::remove_cvref_t<Data>>::count;

}  // namespace detail

/// One thread's items: a `thread_data`, a `cuda::std::array`, a `std::array`, a C array or a scalar.
template <class Data>
concept thread_items = item<detail::item_type<Data>>;

namespace detail {

template <thread_items Data>
COOP_DEVICE thread_data<item_type<Data>, item_count<Data>> to_thread_data(const Data& data) {
  return make_items<item_count<Data>>([&](int index) { return items_in<Data>::get(data, index); });
}

/// The count in `valid_items`, checked, or else the whole tile.
template <int Items, kernel_team Team, class... Options>
COOP_DEVICE position_in<Team> valid_items_in(const Team& team, const Options&... options) {
  const position_in<Team> tile_items = team.members() * Items;
  if constexpr (option_set<Options...>::template has<option_kind::valid_items>) {
    const auto count = find_option<option_kind::valid_items>(options...).count;
    if (count < 0 || count > tile_items) hardware::trap("coop: valid_items is negative or exceeds the group's tile");
    return static_cast<position_in<Team>>(count);
  } else {
    return tile_items;
  }
}

template <class... Options>
inline constexpr bool has_sentinel =
    !cuda::std::is_same_v<option_type<option_kind::valid_items, Options..., valid_items_t<>>, valid_items_t<>>;

/// The sentinel of `valid_items`, or else zero bytes.
template <class T, class... Options>
COOP_DEVICE T sentinel_in(const Options&... options) {
  if constexpr (has_sentinel<Options...>) {
    const auto& sentinel = find_option<option_kind::valid_items>(options...).sentinel;
    static_assert(cuda::std::is_convertible_v<decltype(sentinel), T>,
                  "coop: the sentinel in valid_items must convert to the items' type");
    return static_cast<T>(sentinel);
  } else {
    return zeroed<T>();
  }
}

/// Puts the sentinel of `valid_items`, if there is one, in the invalid positions of a tile.
template <arrangement In = arrangement::blocked, kernel_team Team, class T, int Items, class... Options>
COOP_DEVICE void fill_tail(const Team& team, thread_data<T, Items>& data, const Options&... options) {
  if constexpr (has_sentinel<Options...>) {
    const auto valid_items = valid_items_in<Items>(team, options...);
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      if (position_of<In, Items>(team, index) >= valid_items) data[index] = sentinel_in<T>(options...);
    }
  }
}

/// `value` on the team's rank 0, and an empty optional on the others.
template <kernel_team Team, class T>
COOP_DEVICE cuda::std::optional<T> on_rank_0(const Team& team, const T& value) {
  return team.rank() == 0 ? cuda::std::optional<T>{value} : cuda::std::nullopt;
}

}  // namespace detail
}  // namespace coop
