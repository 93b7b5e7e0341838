// The providers of the load and store families.
#pragma once

#include <coop/backends/load_store/transposer.cuh>

namespace coop {
namespace detail {

/// Warps transpose on their own, which needs no barrier.
template <kernel_team Team>
using transposing_team =
    cuda::std::conditional_t<widest_lanes<Team> == warp_size, lanes_team<warp_size, Team::block_size>, Team>;

template <class Problem>
using transposer_for =
    transposer<transposing_team<typename Problem::team_type>, typename Problem::value_type, Problem::items>;

template <class Problem, class Team = typename Problem::team_type>
inline constexpr cuda::std::size_t transposing_bytes =
    transposer_for<Problem>::scratch_bytes * (Team::grain / transposing_team<Team>::grain);

/// Whether a thread's own items take so many accesses that those of a warp would each touch many lines. The cache
/// absorbs a few for a load, but a store pays for each.
template <class Problem>
COOP_HOST_DEVICE constexpr bool transposing_pays() {
  using value = typename Problem::value_type;
  constexpr int accesses = Problem::items / (plain_memory<Problem> ? vector_width<value>(Problem::items) : 1);
  if constexpr (widest_lanes<typename Problem::team_type> == warp_size && accesses > (Problem::loads ? 8 : 1) &&
                alignof(value) <= scratch_alignment) {
    return transposer_for<Problem>::is_modest;
  } else {
    return false;
  }
}

}  // namespace detail

namespace providers {

/// Accesses memory in order, and exchanges the items through scratch.
template <class Family>
struct tiled_transfer {
  using family = Family;
  static constexpr team_kind teams = team_kind::lanes | teams_across_warps;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "transposed, or whole warps with items for several accesses each";

  /// A warp leaves its own tile free, without waiting for the others.
  template <class Problem>
  using kept_layout = detail::scratch_key<load_family, detail::transposing_team<typename Problem::team_type>>;

  template <class Problem>
  static constexpr bool serves = Problem::method == transfer_method::transposed ||
                                 (Problem::method == transfer_method::any && detail::transposing_pays<Problem>());

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::transposing_bytes<Problem>;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    using team = typename Problem::team_type;
    if constexpr (Problem::loads) hide_transposition(problem);
    if constexpr (cuda::std::is_same_v<detail::transposing_team<team>, team>) {
      detail::transposer_for<Problem>::transfer(problem, scratch);
    } else {
      auto share = detail::share_of(problem, lanes_of<warp_size>(problem.team));
      const int warp = part_holding(problem.team, problem.team.rank());
      detail::transposer_for<Problem>::transfer(
          share, scratch + (warp * static_cast<int>(detail::transposer_for<Problem>::scratch_bytes)));
      problem.data = share.data;
    }
    if constexpr (!Problem::loads) hide_transposition(problem);
  }

 private:
  /// A caller who named no method may treat the positions of its own items as its own, though other lanes access them.
  template <class Problem>
  COOP_DEVICE static void hide_transposition(const Problem& problem) {
    if constexpr (Problem::method == transfer_method::any) lanes_of<warp_size>(problem.team).sync();
  }
};

/// Uses no scratch.
template <class Family>
struct direct_transfer {
  using family = Family;
  static constexpr team_kind teams = kernel_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "lanes of one warp, to transpose";

  template <class Problem>
  static constexpr bool serves =
      Problem::method != transfer_method::transposed || team_in_warp<typename Problem::team_type>;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = 0;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* /*scratch*/) {
    if constexpr (Problem::method == transfer_method::striped) {
      detail::transfer_singly<arrangement::striped>(problem);
    } else if constexpr (Problem::method == transfer_method::transposed) {
      detail::transfer_by_shuffle(problem);
    } else if constexpr (Problem::method != transfer_method::direct && detail::plain_memory<Problem>) {
      detail::transfer_in_vectors(problem);
    } else {
      detail::transfer_singly<arrangement::blocked>(problem);
    }
  }
};

using tiled_load = tiled_transfer<load_family>;
using tiled_store = tiled_transfer<store_family>;
using direct_load = direct_transfer<load_family>;
using direct_store = direct_transfer<store_family>;

}  // namespace providers
}  // namespace coop
