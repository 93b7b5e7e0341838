// The merge_sort family inside a kernel.
#pragma once

#include <cuda/std/type_traits>

#include <coop/registry/team.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop {

struct merge_sort_family {};

/// The value type of a sort of keys alone.
struct no_value {};

struct sort_traits {
  bool stable = false;                ///< Equal keys must keep their order.
  bool partial = false;               ///< `valid_items` may be less than the tile.
  bool values_are_positions = false;  ///< Each value is its item's position, which a provider may exploit.
  bool padded = false;  ///< The tile is full, but from `valid_items` on its keys are all the same, and the greatest.
};

/// Sort the first `valid_items` positions of a blocked tile, in place. The rest may be left holding anything, and
/// must never reach `order`. Every member of the team holds the same `order` and `valid_items`.
template <kernel_team Team, class Key, class Value, int Items, class Order, sort_traits Traits, class Registry>
struct merge_sort_problem {
  using family = merge_sort_family;
  using registry = Registry;
  using team_type = Team;
  using key_type = Key;
  using value_type = Value;
  using order_type = Order;

  static constexpr int items = Items;
  static constexpr int tile_items = Team::size == dynamic_size ? dynamic_size : Team::size * Items;
  static constexpr bool has_values = !cuda::std::is_same_v<Value, no_value>;
  static constexpr bool stable = Traits.stable;
  static constexpr bool partial = Traits.partial;
  static constexpr bool values_are_positions = Traits.values_are_positions;
  static constexpr bool padded = Traits.padded;

  Team team;
  thread_data<Key, Items> keys;
  thread_data<Value, Items> values;
  Order order;
  int valid_items;

  /// `valid_items`, but a constant where the tile is full and its size is one.
  [[nodiscard]] COOP_DEVICE int item_count() const { return partial ? valid_items : team.members() * Items; }

  /// The position in the tile of this thread's item `index`.
  [[nodiscard]] COOP_DEVICE int position(int index) const { return (team.rank() * Items) + index; }
  [[nodiscard]] COOP_DEVICE bool is_valid(int index) const { return !partial || position(index) < valid_items; }
};

}  // namespace coop
