// The top-k family on the whole GPU: its problem and its policy.
#pragma once

#include <coop/registry/families/segmented_sort.hpp>
#include <coop/registry/families/topk.hpp>

namespace coop {

/// A short row is held in registers. A longer one is sifted against a bar that comes from a sample, by one block or by
/// many.
struct topk_policy {
  using family = topk_family;

  int threads_per_block;          ///< Of the blocks that sample, sift and select.
  int list_bytes;                 ///< The shared memory in which such a block holds a sample, or the items that passed.
  int blocks_per_multiprocessor;  ///< That the registers must leave room for.
  cache_hint load_modifier;       ///< Of the vectors of keys that are sifted.
  int longest_in_registers;
  int longest_in_block;  ///< A row or list of up to this many items is left to one block,
  int most_split_rows;   ///< as is one that has less than this share of all the items.
  int margin_tenths;     ///< How far a bar stands from where the sample puts the k-th key, in standard deviations.

  static constexpr const char* field_names[] = {
      "threads_per_block",    "list_bytes",       "blocks_per_multiprocessor", "load_modifier",
      "longest_in_registers", "longest_in_block", "most_split_rows",           "margin_tenths"};
};

/// Write the best items of segment `i` of `Items`, a `device_sort_problem` whose order puts the best first, to the
/// outputs from `i * k.bound` on. Among equal keys the earlier is better. The segment's own k is `k.stored[i]` if that
/// exists, and the rest of its `k.bound` outputs is padding. Segments may overlap; outputs overlap nothing.
template <class Items, class Layout, bool IsSorted>
struct device_topk_problem : Items {
  using items_type = Items;
  static constexpr bool is_sorted = IsSorted;

  Layout layout;
  device_count k;
  bool values_are_positions;  ///< Within their segment. If so, `values_in` is not read.
};

}  // namespace coop
