// Reading a segment's offsets on the GPU.
#pragma once

#include <iterator>

#include <coop/backends/device_sort/range_list.cuh>
#include <coop/registry/families/segmented_sort.hpp>

namespace coop::detail {

template <class Offsets>
COOP_DEVICE int64_t offset_at(Offsets offsets, int64_t index) {
  if constexpr (cuda::std::is_same_v<Offsets, stored_integers>) {
    return offsets[index];
  } else {
    return saturated<typename std::iterator_traits<Offsets>::value_type>(offsets[index]);
  }
}

/// Its count is negative if it reaches outside the `extent` items, or is too long.
template <class Layout>
COOP_DEVICE item_range segment_at(const Layout& layout, int64_t index, int64_t extent) {
  const int64_t begin = offset_at(layout.begins, index);
  const int64_t end = offset_at(layout.ends, index);
  if (end <= begin) return {};
  return {begin, begin >= 0 && end <= extent && end - begin <= layout.longest ? end - begin : -1};
}

}  // namespace coop::detail
