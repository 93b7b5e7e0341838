// The segmented_sort family, and the family of the routes that its long segments take.
#pragma once

#include <coop/registry/families/device_sort.hpp>

namespace coop {

struct segmented_sort_family {};
/// Its problem is `overflow_problem`, in backends/segmented_sort/overflow.cuh.
struct overflow_family {};

enum class overflow_route : unsigned char { automatic, radix, merge, splitters };

constexpr const char* spelling_of(overflow_route route) {
  constexpr const char* names[] = {"coop::overflow_route::automatic", "coop::overflow_route::radix",
                                   "coop::overflow_route::merge", "coop::overflow_route::splitters"};
  return names[static_cast<int>(route)];
}

/// Each segment goes to the smallest group that holds it, and a longer one takes a route.
struct segmented_sort_policy {
  using family = segmented_sort_family;

  int items_per_lane;       ///< In the groups from a thread to a warp.
  int small_block_threads;  ///< Of the blocks that take what lies between a warp and a full tile.
  int cluster_blocks;       ///< Of the clusters that take segments of several tiles, or 1 for none.
  int longest_merged;       ///< In tiles. A segment of up to this many is merged, whatever the route.
  overflow_route route;
  merge_sort_policy sort;  ///< Of the full tiles, and of the routes.

  static constexpr const char* field_names[] = {
      "items_per_lane", "small_block_threads", "cluster_blocks", "longest_merged", "route", "sort"};
};

/// Segment `index` reaches from `begins[index]` to before `ends[index]`.
template <class Begins = stored_integers, class Ends = Begins>
struct segment_layout {
  Begins begins;
  Ends ends;
  cuda::std::int64_t count;
  cuda::std::int64_t longest;  ///< A longer segment is a fault, like one that reaches outside the data.
  bool is_rows = false;        ///< If so, there are no offsets, and every segment is the longest.
  cuda::std::int64_t stride = 0;
};

/// Sort each segment of the `count.bound` items of `Sort`, a `device_sort_problem`, and touch no others. Positions, as
/// values, count from their segment's start. `Policies` is a table of `segmented_sort_policy`. If `IsDoubleBuffered`,
/// the spare arrays are as long as the data, and next to no other scratch may be used.
template <class Sort, class Layout, class Policies, bool IsDoubleBuffered>
struct segmented_sort_problem : Sort {
  using family = segmented_sort_family;
  using sort_type = Sort;
  using segment_policies = Policies;
  static constexpr bool is_double_buffered = IsDoubleBuffered;

  Layout layout;
  typename Sort::key_type* spare_keys;
  typename Sort::value_type* spare_values;
};

}  // namespace coop
