// The providers of the load and store families.
#pragma once

#include <coop/backends/load_store/accesses.cuh>

namespace coop {
namespace detail {

/// Warps transpose on their own, which needs no barrier.
template <kernel_team Team>
using transposing_team =
    cuda::std::conditional_t<widest_lanes<Team> == warp_size, lanes_team<warp_size, Team::block_size>, Team>;

template <class Problem>
using transposing_tile =
    vector_tile<typename Problem::value_type, transposing_team<typename Problem::team_type>, Problem::items>;

template <class Problem, class Team = typename Problem::team_type>
inline constexpr cuda::std::size_t transposing_bytes =
    transposing_tile<Problem>::bytes() * (Team::grain / transposing_team<Team>::grain);

/// Whether a thread's own items take so many accesses that those of a warp would each touch many lines. The cache
/// absorbs a few for a load, but a store pays for each. Unasked, a call leaves most shared memory to others.
template <class Problem>
COOP_HOST_DEVICE constexpr bool transposing_pays() {
  using team = typename Problem::team_type;
  using value = typename Problem::value_type;
  constexpr cuda::std::size_t most_block_bytes = cuda::std::size_t{16} * 1024;
  const int accesses = Problem::items / (plain_memory<Problem> ? vector_width<value>(Problem::items) : 1);
  return widest_lanes<team> == warp_size && accesses > (Problem::loads ? 2 : 1) &&
         alignof(value) <= scratch_alignment && sizeof(value) * Problem::items * team::block_size <= most_block_bytes;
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
    if constexpr (cuda::std::is_same_v<detail::transposing_team<team>, team>) {
      detail::transfer_through_tile(problem, scratch);
    } else {
      auto share = detail::share_of(problem, lanes_of<warp_size>(problem.team));
      const int warp = part_holding(problem.team, problem.team.rank());
      detail::transfer_through_tile(share,
                                    scratch + (warp * static_cast<int>(detail::transposing_tile<Problem>::bytes())));
      problem.data = share.data;
    }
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
      detail::transfer_transposed(problem, [&](auto from, auto to) {
        detail::rearrange_by_shuffle<decltype(from)::value, decltype(to)::value>(problem.team, problem.data, {});
      });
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
