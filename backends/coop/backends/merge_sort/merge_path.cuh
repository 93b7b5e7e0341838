// Stable merging of sorted runs, each thread taking an equal stretch of the output (Green, McColl and Bader's merge
// path).
#pragma once

#include <coop/backends/steps/gather.cuh>
#include <coop/backends/steps/mover.cuh>

namespace coop::detail {

/// Two sorted runs side by side: the left from `begin` to `middle`, the right from there to `end`.
template <class Index>
struct run_pair {
  Index begin;
  Index middle;
  Index end;

  /// Where the left run stands when the merge has filled the output up to `position`. Ties go to the left run.
  /// Whatever the order answers, both runs stay within their bounds.
  template <class Read, class Order>
  [[nodiscard]] COOP_DEVICE Index left_at(Index position, Read read, const Order& order) const {
    Index low = max_of(begin, position - (end - middle));
    Index high = min_of(position, middle);
    const Index mirror = right_at(position, 0) - 1;
    const auto probe = [&](Index left) {
      if (order(read(mirror - left), read(left))) {
        high = left;
      } else {
        low = left + 1;
      }
    };
    // Runs that do not interleave, as those of sorted or reversed data, are found at the ends.
    if (high - low > warp_size) {
      probe(high - 1);
      if (low < high) probe(low);
    }
    while (low < high) probe((low + high) >> 1);
    return low;
  }

  [[nodiscard]] COOP_DEVICE Index right_at(Index position, Index left) const { return middle + position - left; }
};

/// Merges pairs of runs that lie in a team's shared memory.
template <kernel_team Team, class Key, int Items>
class tile_merger {
  using tile_type = shared_tile<Key, Team, Items>;
  static constexpr cuda::std::size_t tile_bytes = tile_type::bytes(1);

 public:
  static constexpr cuda::std::size_t scratch_bytes = tile_bytes + from_rank_bytes<Team, int>;

  COOP_DEVICE tile_merger(const Team& team, cuda::std::byte* scratch) : team_{team}, scratch_{scratch} {}

  [[nodiscard]] COOP_DEVICE tile_type tile() const { return tile_type{team_, scratch_}; }

  /// Gives this thread its blocked share of its pair's merge, and the positions that those keys came from. Call it
  /// once the tile is written; afterwards the scratch is free.
  template <architecture Arch, class Order>
  COOP_DEVICE thread_data<int, Items> merge(const run_pair<int>& runs, const Order& order,
                                            thread_data<Key, Items>& keys) const {
    const tile_type source = tile();
    team_.sync();

    const int position = min_of(team_.rank() * Items, runs.end);
    const int first_left = runs.left_at(position, [&](int index) { return source.read(index); }, order);
    int left = first_left;

    auto origins = blocked_positions<Items>(team_);
    if (position < runs.end) {
      const mover<Arch> move;
      int right = runs.right_at(position, left);
      Key left_key = source.read(left);
      Key right_key = source.read(right);
      COOP_UNROLL
      for (int index = 0; index < Items; ++index) {
        const bool takes_right = right < runs.end && (left >= runs.middle || order(right_key, left_key));
        keys[index] = move.select(takes_right, right_key, left_key);
        origins[index] = takes_right ? right : left;
        const Key next_key = source.read(origins[index] + 1);
        hardware::add_if(takes_right, right, 1);
        hardware::add_if(!takes_right, left, 1);
        move.copy_if(takes_right, right_key, next_key);
        move.copy_if(!takes_right, left_key, next_key);
      }
    }

    // With an inconsistent comparator one thread may not stop where the next one starts, which would lose keys.
    // Any order is right for such a comparator, so the tile then stays as it was.
    const int next_left = from_rank(team_, first_left, min_of(team_.rank() + 1, team_.members() - 1),
                                    scratch_after(team_, scratch_, tile_bytes));
    if (team_.any(position + Items < runs.end && left != next_left)) {
      origins = blocked_positions<Items>(team_);
      keys = source.read(origins);
      team_.sync();
    } else if constexpr (team_in_warp<Team>) {
      team_.sync();
    }
    return origins;
  }

 private:
  Team team_;
  cuda::std::byte* scratch_;
};

template <int RunThreads, kernel_team Team>
inline constexpr bool is_one_run = RunThreads == Team::size || Team::kind == team_kind::masked_lanes;

template <int RunThreads, class Problem, class Team = typename Problem::team_type,
          class Key = typename Problem::key_type>
inline constexpr cuda::std::size_t merge_runs_bytes =
    is_one_run<RunThreads, Team> ? 0
                                 : max_of(tile_merger<Team, Key, Problem::items>::scratch_bytes,
                                          Problem::has_values ? gather_bytes<Team, Problem::items, Key> : 0);

/// Finishes a problem whose runs of `RunThreads` threads are sorted.
template <int RunThreads, architecture Arch, class Problem>
COOP_DEVICE void merge_runs(Problem& problem, cuda::std::byte* scratch) {
  using team_type = typename Problem::team_type;
  using key = typename Problem::key_type;
  const tile_merger<team_type, key, Problem::items> merger{problem.team, scratch};
  const int valid_items = problem.item_count();

  COOP_NO_UNROLL
  for (int merged = 1; merged * RunThreads < problem.team.members(); merged *= 2) {
    const int first = static_cast<int>(static_cast<unsigned>(problem.team.rank()) / RunThreads) & -(2 * merged);
    const auto bound = [&](int runs) {
      return min_of((first + (runs * merged)) * RunThreads * Problem::items, valid_items);
    };
    merger.tile().write_blocked(problem.keys);
    [[maybe_unused]] const auto origins =
        merger.template merge<Arch>({bound(0), bound(1), bound(2)}, problem.order, problem.keys);
    if constexpr (Problem::has_values) problem.values = gather<key>(problem.team, problem.values, origins, scratch);
  }
}

}  // namespace coop::detail
