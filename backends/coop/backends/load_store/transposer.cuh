// Loads and stores in which neighbouring threads access neighbouring memory, and exchange the items through scratch.
#pragma once

#include <coop/backends/load_store/accesses.cuh>

namespace coop::detail {

/// What a transposition tries to stay within, so that it leaves most shared memory to others.
inline constexpr cuda::std::size_t modest_block_bytes = cuda::std::size_t{16} * 1024;

template <kernel_team Team, class T, int Items>
class transposer {
  static constexpr cuda::std::size_t block_bytes = sizeof(T) * Items * Team::block_size;

  /// A warp passes a large tile through scratch in slices, each of which is the items of some of its lanes.
  static constexpr int slices = Team::size != warp_size || !team_in_warp<Team> || block_bytes <= modest_block_bytes ? 1
                                : block_bytes <= 2 * modest_block_bytes                                             ? 2
                                                                                                                    : 4;
  using slice_team = cuda::std::conditional_t<slices == 1, Team, lanes_team<warp_size / slices, Team::block_size>>;
  using tile_type = vector_tile<T, slice_team, Items>;

 public:
  static constexpr cuda::std::size_t scratch_bytes = tile_type::bytes();
  static constexpr bool is_modest = block_bytes / slices <= modest_block_bytes;

  /// If the tile is full and aligned, every access moves 16 bytes.
  template <class Problem>
  COOP_DEVICE static void transfer(Problem& problem, cuda::std::byte* scratch) {
    constexpr int width = vector_width<T>(0);
    if constexpr (plain_memory<Problem> && width > 1 && slice_team::grain * Items % width == 0) {
      const bool is_full = !Problem::partial || problem.valid_items >= problem.team.members() * Items;
      if (is_full && is_aligned(vectors_in<width>(problem))) {
        transfer_vectors<width>(problem, scratch);
        return;
      }
    }
    auto rows = make_items<Items>([&](int row) { return pack_from<1>(problem.data, row); });
    if constexpr (!Problem::loads) exchange<1>(problem, rows, scratch);
    problem.data = make_items<Items>([&](int row) { return rows[row][0]; });
    transfer_singly<arrangement::striped>(problem);
    rows = make_items<Items>([&](int row) { return pack_from<1>(problem.data, row); });
    if constexpr (Problem::loads) exchange<1>(problem, rows, scratch);
  }

 private:
  template <int Width, class Problem>
  COOP_DEVICE static void transfer_vectors(Problem& problem, cuda::std::byte* scratch) {
    constexpr int row_count = ceil_div(Items, Width);
    const Team& team = problem.team;
    auto* own = vectors_in<Width>(problem) + team.rank();
    auto rows = make_items<row_count>([](int /*row*/) { return zeroed<pack<T, Width>>(); });
    if constexpr (!Problem::loads) exchange<Width>(problem, rows, scratch);
    COOP_UNROLL
    for (int row = 0; row < row_count; ++row) {
      if (row_has(team, row, 0, team.members() * Items / Width))
        transfer_one<Problem>(rows[row], own[row * team.members()]);
    }
    if constexpr (Problem::loads) exchange<Width>(problem, rows, scratch);
  }

  /// Whether this thread's place in a row lies from `begin` to `end`. For most rows the compiler can tell.
  COOP_DEVICE static bool row_has(const Team& team, int row, int begin, int end) {
    const int start = row * team.members();
    if (start >= end || start + team.members() <= begin) return false;
    return (start >= begin || team.rank() >= begin - start) &&
           (start + team.members() <= end || team.rank() < end - start);
  }

  /// From striped `rows` to the problem's blocked data for a load, and the other way for a store.
  template <int Width, class Problem, int Rows>
  COOP_DEVICE static void exchange(Problem& problem, thread_data<pack<T, Width>, Rows>& rows,
                                   cuda::std::byte* scratch) {
    const Team& team = problem.team;
    const tile_type tile{slice_of(team), scratch};
    const int slice_size = team.members() / slices * Items / Width;
    COOP_UNROLL
    for (int slice = 0; slice < slices; ++slice) {
      const bool is_own = slices == 1 || team.rank() / slice_team::grain == slice;
      const int begin = slice * slice_size;
      if constexpr (!Problem::loads) {
        if (is_own) tile.write_blocked(problem.data);
        team.sync();
      }
      COOP_UNROLL
      for (int row = 0; row < Rows; ++row) {
        if (!row_has(team, row, begin, begin + slice_size)) continue;
        transfer_one<Problem>(tile.template vector_at<Width>(team.rank(), (row * team.members()) - begin), rows[row]);
      }
      if constexpr (Problem::loads) {
        team.sync();
        if (is_own) problem.data = tile.read_blocked();
      }
      team.sync();
    }
  }

  COOP_DEVICE static slice_team slice_of(const Team& team) {
    if constexpr (slices == 1) {
      return team;
    } else {
      return {team.thread};
    }
  }
};

}  // namespace coop::detail
