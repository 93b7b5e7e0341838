// The load and store families, which move a tile between memory and a team.
#pragma once

#include <coop/registry/team.hpp>
#include <coop/registry/thread_data.hpp>

namespace coop {

struct load_family {};
struct store_family {};

/// How a tile travels. All but `striped` leave it blocked.
enum class transfer_method : unsigned char {
  any,
  direct,      ///< Each thread accesses its own items one by one.
  vectorised,  ///< The same in accesses of up to 16 bytes, where the address allows.
  transposed,  ///< Neighbouring threads access neighbouring items, and exchange them.
  striped,     ///< Item `i` of rank `r` is at position `i * members + r`.
};

/// Copy the first `valid_items` positions from `memory` to `data` (load) or back (store), and touch no others. Before
/// a load, every item of `data` is what the invalid positions should hold. Blocked tiles span at most a block.
template <class Family, kernel_team Team, class T, int Items, class Iterator, transfer_method Method, bool Partial,
          class Registry>
struct transfer_problem {
  using family = Family;
  using registry = Registry;
  using team_type = Team;
  using value_type = T;
  using iterator = Iterator;

  static constexpr int items = Items;
  static constexpr transfer_method method = Method;
  static constexpr bool partial = Partial;
  static constexpr bool loads = cuda::std::is_same_v<Family, load_family>;

  Team team;
  thread_data<T, Items> data;
  Iterator memory;
  position_in<Team> valid_items;
};

}  // namespace coop
