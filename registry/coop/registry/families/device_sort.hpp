// The merge_sort and radix_sort families on the whole GPU: their problem and their policies.
#pragma once

#include <coop/registry/device_count.hpp>
#include <coop/registry/families/radix.hpp>
#include <coop/registry/policy.hpp>

namespace coop {

/// A sort partitions its items into buckets until each fits a block's tile, sorts the tiles, and merges those of any
/// bucket that turned out larger.
template <class Family>
struct sort_policy {
  using family = Family;

  int threads_per_block;            ///< Of the blocks that sort and merge tiles.
  int items_per_thread;             ///< In such a tile.
  transfer_method load_algorithm;   ///< Of a tile that is to be sorted.
  cache_hint load_modifier;         ///< Of every read of the items.
  transfer_method store_algorithm;  ///< Of a sorted tile.
  int blocks_per_multiprocessor;    ///< That the registers for sorting a tile must leave room for, or 0 to leave that
                                    ///< open.
  int binning_threads;              ///< Of the blocks that sort tiles of built-in keys a faster way, or 0 for none.
  int partition_threads;            ///< Of the blocks that count and scatter.
  int partition_items;              ///< For each of those threads.
  int partition_blocks;             ///< As `blocks_per_multiprocessor`.
  int most_buckets;                 ///< That one partition makes of a range.
  int bucket_percent;               ///< How much of a tile the mean bucket should fill.
  int merge_ways;                   ///< How many runs a pass merges.
  int most_digit_bits;              ///< Built-in orders of up to this many bits are sorted digit by digit.

  static constexpr const char* field_names[] = {"threads_per_block", "items_per_thread",  "load_algorithm",
                                                "load_modifier",     "store_algorithm",   "blocks_per_multiprocessor",
                                                "binning_threads",   "partition_threads", "partition_items",
                                                "partition_blocks",  "most_buckets",      "bucket_percent",
                                                "merge_ways",        "most_digit_bits"};
};

using merge_sort_policy = sort_policy<merge_sort_family>;
using radix_sort_policy = sort_policy<radix_sort_family>;

/// What a sort on the whole GPU does, wherever its items are. `Policies` is a `policy_table`.
template <class Team, class Key, class Value, class Order, bool Stable, class Policies, class Registry>
struct sort_kind {
  using family = typename decltype(Policies::on(sm_75))::family;
  using registry = Registry;
  using team_type = Team;
  using key_type = Key;
  using value_type = Value;
  using order_type = Order;
  using policies = Policies;

  static constexpr bool has_values = !cuda::std::is_same_v<Value, no_value>;
  static constexpr bool stable = Stable;
};

/// Sort `count` items on the whole GPU. Inputs and outputs are indexed with `[]`. An output that is a pointer may be
/// null, to discard it, or equal to its input. Values at a null pointer are the items' positions. Nothing is known
/// about what other iterators touch.
template <class Kind, class KeysIn = const typename Kind::key_type*, class KeysOut = typename Kind::key_type*,
          class ValuesIn = const typename Kind::value_type*, class ValuesOut = typename Kind::value_type*>
struct device_sort_problem : Kind {
  using kind = Kind;

  typename Kind::team_type team;
  KeysIn keys_in;
  KeysOut keys_out;
  ValuesIn values_in;
  ValuesOut values_out;
  device_count count;
  typename Kind::order_type order;
};

}  // namespace coop
