// The any_of family, which also answers all_of and none_of.
#pragma once

#include <cuda/std/cstdint>

#include <coop/registry/team.hpp>

namespace coop {

struct any_of_family {};

/// Replace `flag` with whether any member's flag is set: on every member if `Broadcast`, else at least on rank 0.
template <kernel_team Team, bool Broadcast, class Registry>
struct any_of_problem {
  using family = any_of_family;
  using registry = Registry;
  using team_type = Team;

  static constexpr bool broadcast = Broadcast;

  Team team;
  bool flag;
};

/// Write to `*result` whether `predicate` gives `wanted` for any of `count` items, or the opposite if `inverted`.
template <class Team, class Input, class Predicate, class Registry>
struct device_any_of_problem {
  using family = any_of_family;
  using registry = Registry;
  using team_type = Team;

  Team team;
  Input items;
  cuda::std::int64_t count;
  Predicate predicate;
  bool wanted;
  bool inverted;
  bool* result;
};

/// The predicate for items that are `bool` already.
struct is_set {
  COOP_HOST_DEVICE constexpr bool operator()(bool flag) const { return flag; }
};

}  // namespace coop
