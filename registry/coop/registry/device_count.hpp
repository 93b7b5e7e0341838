// Counts and offsets that only the GPU can read.
#pragma once

#include <cuda/std/cstdint>
#include <cuda/std/type_traits>

#include <coop/registry/annotations.hpp>

namespace coop {
namespace detail {

/// An unsigned number that is too large becomes the greatest, and not a negative one.
template <class Integer>
COOP_DEVICE cuda::std::int64_t saturated(Integer number) {
  const auto wide = static_cast<cuda::std::int64_t>(number);
  return !cuda::std::is_signed_v<Integer> && wide < 0 ? INT64_MAX : wide;
}

}  // namespace detail

/// An array of 32- or 64-bit integers, of a type that is known only at run time, so that one kernel serves them all.
struct stored_integers {
  const void* first = nullptr;
  bool is_wide = false;
  bool is_signed = false;

  template <class Integer>
  static stored_integers at(const Integer* integers) {
    static_assert(cuda::std::is_integral_v<Integer> && (sizeof(Integer) == 4 || sizeof(Integer) == 8),
                  "coop: counts and offsets on the GPU must be integers of 32 or 64 bits");
    return {integers, sizeof(Integer) == 8, cuda::std::is_signed_v<Integer>};
  }

  COOP_DEVICE cuda::std::int64_t operator[](cuda::std::int64_t index) const {
    if (is_wide) {
      const auto wide = static_cast<const cuda::std::uint64_t*>(first)[index];
      return is_signed ? static_cast<cuda::std::int64_t>(wide) : detail::saturated(wide);
    }
    const auto narrow = static_cast<const cuda::std::uint32_t*>(first)[index];
    return is_signed ? cuda::std::int64_t{static_cast<cuda::std::int32_t>(narrow)} : cuda::std::int64_t{narrow};
  }
};

/// A number of items that the host knows, or of which it knows a bound while the GPU's memory holds the number.
struct device_count {
  cuda::std::int64_t bound;
  stored_integers stored{};
};

/// Ranges of one `width`, of which the first starts at zero. A whole array is one row.
struct row_set {
  device_count width;
  cuda::std::int64_t rows = 1;
  cuda::std::int64_t stride = 0;
};

}  // namespace coop
