// The load and store families, which move a blocked tile between memory and a team.
#pragma once

#include <coop/registry/team.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop {

struct load_family {};
struct store_family {};

/// Copy the first `valid_items` positions from `memory` to `data` (load) or back (store), and touch no others.
template <class Family, kernel_team Team, class T, int Items, class Iterator, bool Partial, class Registry>
struct transfer_problem {
  using family = Family;
  using registry = Registry;
  using team_type = Team;
  using value_type = T;

  static constexpr int items = Items;
  static constexpr bool partial = Partial;

  Team team;
  thread_data<T, Items> data;
  Iterator memory;
  int valid_items;
};

}  // namespace coop
