#pragma once

#include <cuda/std/cstdint>

namespace coop {

/// A number of items that the host knows, or of which it knows a bound while the GPU's memory holds the number.
struct device_count {
  cuda::std::int64_t bound;
  const void* stored = nullptr;
  bool is_wide = false;  ///< Whether it is stored in 64 bits, not 32.
  bool is_signed = false;
};

}  // namespace coop
