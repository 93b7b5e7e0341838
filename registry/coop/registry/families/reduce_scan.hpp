// The reduce and scan families. Their operators are associative, need not commute, and never see an invalid item.
#pragma once

#include <coop/registry/operators.hpp>
#include <coop/registry/team.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop {

struct reduce_family {};
struct scan_family {};

/// Set `total` to the first `valid_items` positions combined in order: on every member if `Broadcast`, else at least
/// on rank 0. There is at least one valid item.
template <kernel_team Team, class T, int Items, class Operator, bool Broadcast, bool Partial, class Registry>
struct reduce_problem {
  using family = reduce_family;
  using registry = Registry;
  using team_type = Team;
  using value_type = T;
  using operator_type = Operator;

  static constexpr int items = Items;
  static constexpr bool broadcast = Broadcast;
  static constexpr bool partial = Partial;

  Team team;
  thread_data<T, Items> data;
  Operator combine;
  int valid_items;
  T total;
};

// A seed is what stands before a scan's first item.

struct no_seed {};

template <class T>
struct fixed_seed {
  T value;
};

/// The seed is what `*callback` returns for the tile's total. It is called once, on rank 0.
template <class Callback>
struct called_seed {
  Callback* callback;
};

struct scan_traits {
  bool inclusive = false;
  bool partial = false;  ///< `valid_items` may be less than the tile.
  bool total = false;    ///< Every member needs `total`.
};

/// Replace each of the first `valid_items` positions with the seed and all positions before it, combined in order, and
/// itself if inclusive. Where that is nothing, it gets what `total` holds on entry. The other positions stay as they
/// are, and `total` leaves the seed out. There is at least one valid item.
template <kernel_team Team, class T, int Items, class Operator, class Seed, scan_traits Traits, class Registry>
struct scan_problem {
  using family = scan_family;
  using registry = Registry;
  using team_type = Team;
  using value_type = T;
  using operator_type = Operator;

  static constexpr int items = Items;
  static constexpr scan_traits traits = Traits;

  Team team;
  thread_data<T, Items> data;
  Operator combine;
  Seed seed;
  int valid_items;
  T total;
};

}  // namespace coop
