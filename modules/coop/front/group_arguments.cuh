// Lowering the data and the counts that a group operation is given.
#pragma once

#include <array>

#include <cuda/std/array>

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
template <int TileItems, class... Options>
COOP_DEVICE int valid_items_in(const Options&... options) {
  const valid_items_t<> whole{TileItems, {}};
  const int count = find_option<option_kind::valid_items>(options..., whole).count;
  if (count < 0 || count > TileItems) hardware::trap("coop: valid_items is negative or exceeds the group's tile");
  return count;
}

template <class... Options>
inline constexpr bool has_sentinel =
    !cuda::std::is_same_v<option_type<option_kind::valid_items, Options..., valid_items_t<>>, valid_items_t<>>;

/// Puts the sentinel of `valid_items`, if there is one, in the invalid positions.
template <kernel_team Team, class T, int Items, class... Options>
COOP_DEVICE void fill_tail(const Team& team, thread_data<T, Items>& data, const Options&... options) {
  if constexpr (has_sentinel<Options...>) {
    const auto& valid = find_option<option_kind::valid_items>(options...);
    static_assert(cuda::std::is_convertible_v<decltype(valid.sentinel), T>,
                  "coop: the sentinel in valid_items must convert to the items' type");
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      if ((team.rank() * Items) + index >= valid.count) data[index] = static_cast<T>(valid.sentinel);
    }
  }
}

}  // namespace detail
}  // namespace coop
