// The families that move items between the members of a team: exchange and shuffle.
#pragma once

#include <coop/registry/team.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop {

struct exchange_family {};
struct shuffle_family {};

/// Which position of a tile a thread's item stands for.
enum class arrangement : unsigned char {
  blocked,  ///< Item `i` of rank `r` is at `r * items + i`.
  striped,  ///< At `i * members + r`.
  ranked,   ///< At `ranks[i]`.
};

/// Rearrange `data` in place. `To` is never `ranked`, and every one of `ranks` lies within the tile.
template <kernel_team Team, class T, int Items, arrangement From, arrangement To, class Registry>
struct exchange_problem {
  using family = exchange_family;
  using registry = Registry;
  using team_type = Team;
  using value_type = T;

  static constexpr int items = Items;
  static constexpr arrangement from = From;
  static constexpr arrangement to = To;

  Team team;
  thread_data<T, Items> data;
  thread_data<int, Items> ranks;
};

/// Replace `value` with that of the member at rank `source`, which is in range.
template <kernel_team Team, class T, class Registry>
struct shuffle_problem {
  using family = shuffle_family;
  using registry = Registry;
  using team_type = Team;
  using value_type = T;

  Team team;
  T value;
  int source;
};

}  // namespace coop
