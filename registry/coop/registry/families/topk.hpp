// The top-k families inside a kernel. The best keys are those that come first in a problem's order.
#pragma once

#include <coop/registry/bytes.hpp>
#include <coop/registry/families/merge_sort.hpp>

namespace coop {

struct topk_family {};
struct topk_feed_family {};

struct topk_traits {
  int most_k = 0;        ///< A bound on `k`. It is at least 1.
  int result_items = 0;  ///< For each thread: enough for `most_k`, and no more than it has in the input.
  bool sorted = true;    ///< The result must be in order. The choice of items is the same without it.
  bool partial = false;
  bool values_are_positions = false;  ///< As in `sort_traits`.
};

/// Put the `k` best of a blocked tile's first `valid_items` in the first `k` positions of `best_keys` and
/// `best_values`, which are blocked too. Among equal keys the earlier is better. The other positions may be left
/// holding anything, and invalid items must never reach `order`. `k` is from 1 to `valid_items`.
template <kernel_team Team, class Key, class Value, int Items, class Order, topk_traits Traits, class Registry>
struct topk_problem {
  using family = topk_family;
  using registry = Registry;
  using team_type = Team;
  using key_type = Key;
  using value_type = Value;
  using order_type = Order;

  static constexpr int items = Items;
  static constexpr topk_traits traits = Traits;
  static constexpr bool has_values = !cuda::std::is_same_v<Value, no_value>;

  Team team;
  thread_data<Key, Items> keys;
  thread_data<Value, Items> values;
  Order order;
  int valid_items;
  int k;
  thread_data<Key, Traits.result_items> best_keys = detail::zeroed<thread_data<Key, Traits.result_items>>();
  thread_data<Value, Traits.result_items> best_values = detail::zeroed<thread_data<Value, Traits.result_items>>();

  [[nodiscard]] COOP_DEVICE bool is_valid(int index) const {
    return !Traits.partial || (team.rank() * Items) + index < valid_items;
  }
};

/// What a team remembers of the tiles it was fed: a blocked tile of `count` items, among which are the best `k` so far.
/// Equal keys stand in the order of their arrival.
template <class Key, class Value, int Items>
struct topk_candidates {
  static constexpr int items = Items;

  thread_data<Key, Items> keys;
  thread_data<Value, Items> values;
  int count;
  bool has_bar;
  Key bar;  ///< If `has_bar`, `k` of the candidates are at least this good.
};

/// Add to `*kept` those of a tile's first `valid_items` that may be among the best `k`, which is at least 1. The
/// candidates have room for `2 * MostK` or more.
template <kernel_team Team, class Key, class Value, int Items, class Order, int MostK, int KeptItems, bool Partial,
          class Registry>
struct topk_feed_problem {
  using family = topk_feed_family;
  using registry = Registry;
  using team_type = Team;
  using key_type = Key;
  using value_type = Value;
  using order_type = Order;

  static constexpr int items = Items;
  static constexpr int most_k = MostK;
  static constexpr int kept_items = KeptItems;
  static constexpr bool partial = Partial;
  static constexpr bool has_values = !cuda::std::is_same_v<Value, no_value>;

  Team team;
  thread_data<Key, Items> keys;
  thread_data<Value, Items> values;
  Order order;
  int valid_items;
  int k;
  topk_candidates<Key, Value, KeptItems>* kept;
};

}  // namespace coop
