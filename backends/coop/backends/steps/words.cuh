// Items as 32-bit words, the unit of registers, shuffles and shared memory banks.
#pragma once

#include <cuda/std/type_traits>

#include <coop/backends/hardware/kernel.cuh>
#include <coop/registry/bytes.hpp>
#include <coop/registry/provider.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop::detail {

using hardware::word;

template <class T>
inline constexpr int words_in = (sizeof(T) + sizeof(word) - 1) / sizeof(word);

template <class T>
COOP_HOST_DEVICE constexpr T min_of(T left, T right) {
  return right < left ? right : left;
}

template <class T>
COOP_HOST_DEVICE constexpr T max_of(T left, T right) {
  return left < right ? right : left;
}

template <class T>
COOP_HOST_DEVICE constexpr T ceil_div(T number, T divisor) {
  return (number + divisor - 1) / divisor;
}

/// The largest power of two that divides `number` and is at most `limit`.
template <class T>
COOP_HOST_DEVICE constexpr T power_of_two_factor(T number, T limit) {
  T factor = 1;
  while (factor * 2 <= limit && number % (factor * 2) == 0) factor *= 2;
  return factor;
}

COOP_HOST_DEVICE constexpr cuda::std::size_t aligned_for_scratch(cuda::std::size_t bytes) {
  return ceil_div(bytes, scratch_alignment) * scratch_alignment;
}

/// Objects side by side, aligned so that they move in the widest accesses that their size allows.
template <class T, int Count>
struct alignas(max_of(alignof(T), power_of_two_factor(sizeof(T) * Count, scratch_alignment))) pack {
  T parts[Count];

  COOP_DEVICE T& operator[](int index) { return parts[index]; }
  COOP_DEVICE const T& operator[](int index) const { return parts[index]; }
};

/// The most items, dividing `count`, that make up one access.
template <class T>
COOP_HOST_DEVICE constexpr int vector_width(int count) {
  return scratch_alignment % sizeof(T) == 0 ? power_of_two_factor<int>(count, scratch_alignment / sizeof(T)) : 1;
}

/// The `Width` items from `first` on.
template <int Width, class T, int Items>
COOP_DEVICE pack<T, Width> pack_from(const thread_data<T, Items>& data, int first) {
  return [&]<int... Index>(cuda::std::integer_sequence<int, Index...>) {
    return pack<T, Width>{{data[first + Index]...}};
  }(cuda::std::make_integer_sequence<int, Width>{});
}

template <int Count>
using words = pack<word, Count>;

template <class T>
COOP_DEVICE words<words_in<T>> to_words(const T& value) {
  words<words_in<T>> result{};
  ::memcpy(result.parts, static_cast<const void*>(&value), sizeof(T));
  return result;
}

/// The `T` that starts at word `Offset`.
template <class T, int Offset = 0, int Count>
COOP_DEVICE T from_words(const words<Count>& source) {
  return from_bytes<T>(source.parts + Offset);
}

/// `value` with each of its words passed through `move`.
template <class T, class Move>
COOP_DEVICE T move_words(const T& value, Move move) {
  auto parts = to_words(value);
  COOP_UNROLL
  for (int index = 0; index < words_in<T>; ++index) parts[index] = move(parts[index]);
  return from_words<T>(parts);
}

}  // namespace coop::detail
