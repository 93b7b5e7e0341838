// The calls that contend in the row device.segmented: u32 keys, alone or with 32-bit values.
#pragma once

#include <cstdint>
#include <string>

#include "../device_sort/contest.hpp"

namespace bench::segmented {

using device_sort::entry;
using device_sort::sort_call;

inline constexpr int item_count = 1 << 26;

/// The layout of the race that is running, on the GPU.
struct layout {
  const int* offsets;
  int segments;
  const std::uint32_t* segment_of;
};
inline layout current;

/// A call has values if its race has. `timed` may be the part of `whole` that counts, and runs after it.
void enter(const std::string& name, entry whole, entry timed = nullptr);

}  // namespace bench::segmented
