// The any_of family.
#pragma once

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

}  // namespace coop
