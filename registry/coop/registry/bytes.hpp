// Copies between objects of different types, for items that need not be default constructible.
#pragma once

#include <cuda/std/cstdint>
#include <cuda/std/cstring>
#include <cuda/std/type_traits>

#include <coop/registry/annotations.hpp>

namespace coop::detail {

/// The `T` whose bytes start at `source`.
template <class T>
COOP_DEVICE T from_bytes(const void* source) {
  union storage {
    COOP_DEVICE storage() {}  // NOLINT(modernize-use-equals-default): deleted if T has no trivial constructor
    T value;
  } result;
  ::memcpy(static_cast<void*>(&result.value), source, sizeof(T));
  return result.value;
}

/// nvcc would pass a 128-bit integer through local memory to copy it from parts.
template <class T>
  requires(sizeof(T) == 16 && cuda::std::is_integral_v<T>)
COOP_DEVICE T from_bytes(const void* source) {
  const auto low = from_bytes<cuda::std::uint64_t>(source);
  const auto high = from_bytes<cuda::std::uint64_t>(static_cast<const char*>(source) + sizeof low);
  return static_cast<T>((static_cast<__uint128_t>(high) << 64U) | low);
}

/// The `T` whose bytes are all zero.
template <class T>
COOP_DEVICE T zeroed() {
  const unsigned char zeros[sizeof(T)]{};
  return from_bytes<T>(zeros);
}

}  // namespace coop::detail
