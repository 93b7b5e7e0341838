// The items that one thread holds.
#pragma once

#include <cuda/std/type_traits>
#include <cuda/std/utility>

#include <coop/registry/annotations.hpp>

namespace coop {

/// A type that may be moved between threads as bytes. It needs no default constructor.
template <class T>
concept item = cuda::std::is_trivially_copy_constructible_v<T> && cuda::std::is_trivially_destructible_v<T> &&
               cuda::std::is_copy_assignable_v<T>;

/// One thread's share of a tile. Tiles are blocked: item `i` of rank `r` is at position `r * Items + i`.
template <class T, int Items>
struct thread_data {
  static_assert(Items > 0, "coop: a thread must hold at least one item");
  using value_type = T;

  T items[Items];

  [[nodiscard]] COOP_HOST_DEVICE static constexpr int size() { return Items; }
  COOP_HOST_DEVICE constexpr T& operator[](int index) { return items[index]; }
  COOP_HOST_DEVICE constexpr const T& operator[](int index) const { return items[index]; }
  [[nodiscard]] COOP_HOST_DEVICE constexpr T* begin() { return items; }
  [[nodiscard]] COOP_HOST_DEVICE constexpr T* end() { return items + Items; }
  [[nodiscard]] COOP_HOST_DEVICE constexpr const T* begin() const { return items; }
  [[nodiscard]] COOP_HOST_DEVICE constexpr const T* end() const { return items + Items; }

  /// The result of an operation on a scalar reads as a scalar.
  COOP_HOST_DEVICE constexpr operator T() const
    requires(Items == 1)
  {
    return items[0];
  }
};

namespace detail {

template <class Make, int... Index>
COOP_DEVICE auto make_items(Make& make, cuda::std::integer_sequence<int, Index...> /*indices*/) {
  return thread_data<decltype(make(0)), sizeof...(Index)>{{make(Index)...}};
}

/// The items `make(0)` to `make(Items - 1)`.
template <int Items, class Make>
COOP_DEVICE auto make_items(Make make) {
  return make_items(make, cuda::std::make_integer_sequence<int, Items>{});
}

}  // namespace detail
}  // namespace coop
