// Copies between objects of different types, for items that need not be default constructible.
#pragma once

#include <cuda/std/cstring>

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

/// The `T` whose bytes are all zero.
template <class T>
COOP_DEVICE T zeroed() {
  const unsigned char zeros[sizeof(T)]{};
  return from_bytes<T>(zeros);
}

}  // namespace coop::detail
