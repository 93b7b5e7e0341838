// The scratch and the launches of a segmented sort of plain arrays.
#pragma once

#include <coop/backends/device_sort/staging.cuh>
#include <coop/backends/segmented_sort/bin_segments.cuh>
#include <coop/backends/segmented_sort/cluster_segments.cuh>
#include <coop/backends/segmented_sort/overflow.cuh>

namespace coop::detail {

template <class Problem, architecture Arch>
class segments_plan {
  using kind = typename Problem::kind;
  using policies = typename Problem::segment_policies;
  using small_kind = sort_kind<
      typename kind::team_type, typename kind::key_type, typename kind::value_type, typename kind::order_type,
      kind::stable,
      typename selected_policies<within_segments<policies, true>, typename kind::team_type::architectures>::type,
      typename kind::registry>;
  using binner = segment_binner<kind, policies, Arch>;
  using last_stages = finishing<kind, Arch>;

  static constexpr segmented_sort_policy policy = policies::on(Arch);
  static constexpr int small_items = tile_shape<typename small_kind::policies, Arch>::size;
  static constexpr int tile_items = tile_shape<typename kind::policies, Arch>::size;
  static constexpr int cluster_blocks = blocks_in_cluster_on<policies>(Arch);
  static constexpr int cluster_items = cluster_blocks * tile_items;
  static constexpr int64_t longest_merged =
      max_of<int64_t>(int64_t{policy.longest_merged} * run_merger<kind, Arch>::run_items, cluster_items);
  static_assert(binner::shared_bytes <= hardware::most_shared_bytes(Arch),
                "coop: the policy's items_per_lane needs more shared memory than a block has");

 public:
  segments_plan(const Problem& problem, kernel_chain& chain)
      : problem_{problem}, chain_{chain}, staged_{problem, chain} {
    staged_.places.spare = {problem.spare_keys, problem.spare_values};
    if (problem.layout.longest > cluster_items) staged_.take_spare(chain);
  }

  /// Rows all go to the same group.
  void enqueue_rows() {
    const int64_t width = problem_.layout.longest;
    const row_set rows{{width}, problem_.layout.count, problem_.layout.stride};
    const tile_list tiles{rows, place::input};
    if (width <= binner::longest) {
      bin({});
    } else if (width <= small_items) {
      enqueue_tile_sorts<Arch, small_kind>(chain_, tiles, rows.rows, staged_.places, problem_.order);
    } else if (width <= tile_items) {
      enqueue_tile_sorts<Arch, kind>(chain_, tiles, rows.rows, staged_.places, problem_.order);
    } else if (width <= cluster_items) {
      sort_clusters(tiles, rows.rows);
    } else {
      const range_bounds bounds = range_bounds::of(rows);
      const last_stages last{chain_, place::input, bounds.items, most_pieces(bounds), longest_merged};
      const range_list ranges{rows, partition_chunk_items<kind, Arch>(bounds.items)};
      enqueue_clearing<kind>(chain_, last.counters);
      if (width <= longest_merged) {
        enqueue_merging(work_on(ranges, bounds, last), chain_);
      } else {
        take_route(work_on(ranges, bounds, last));
      }
      last.enqueue(chain_, staged_.places, problem_.order);
    }
  }

  void enqueue_segments() {
    const range_bounds queued = longer_than(longest_merged);
    const int64_t most_small = longer_than(binner::longest).ranges;
    const int64_t most_clustered = cluster_blocks == 1 ? 0 : longer_than(tile_items).ranges;
    const int64_t most_large = longer_than(small_items).ranges;
    const last_stages last{chain_, place::input, longer_than(tile_items).items, most_large + most_pieces(queued),
                           longest_merged};
    sort_counters& counters = *last.counters;
    const tile_list clustered = take_tiles(counters.cluster_tiles, most_clustered);
    bucket_sink others = last.sink;
    others.partitioned =
        take_range_list(chain_, counters.partitioned[0], partition_chunk_items<kind, Arch>(extent()), queued);

    enqueue_clearing<kind>(chain_, last.counters);
    chain_.with_own_scratch([&] {
      const tile_list small = take_tiles(counters.small_tiles, most_small);
      const auto fault = hardware::fault_report_for(problem_.team.stream);
      bin({extent(), &counters.listed_items, fault, small_items, small, cluster_items, clustered, others});
      enqueue_tile_sorts<Arch, small_kind>(chain_, small, most_small, staged_.places, problem_.order);
    });
    if (queued.ranges != 0) take_route(work_on(others.partitioned, queued, last));
    sort_clusters(clustered, most_clustered);
    last.enqueue(chain_, staged_.places, problem_.order);
  }

 private:
  [[nodiscard]] int64_t extent() const { return problem_.count.bound; }

  [[nodiscard]] range_bounds longer_than(int64_t length) const {
    if (problem_.layout.longest <= length) return {};
    return {extent(), min_of(problem_.layout.count, extent() / (length + 1)), problem_.layout.longest, false,
            length + 1};
  }

  static int64_t most_pieces(const range_bounds& bounds) {
    return partition_levels{bounds, longest_merged, policy.sort}.most_buckets();
  }

  tile_list take_tiles(int& size, int64_t most) { return {{}, place::input, &size, chain_.take<listed_tile>(most)}; }

  [[nodiscard]] range_work<kind> work_on(const range_list& ranges, const range_bounds& bounds,
                                         const last_stages& last) const {
    return {problem_.team, ranges, bounds, staged_.places, problem_.order, last.sink, last.counters};
  }

  void bin(const segment_sink& sink) {
    // A block gets a few turns' work for each warp, unless that leaves too few blocks to fill a GPU.
    constexpr int64_t block_items = 16 * binner::longest;
    constexpr int64_t enough_blocks = 2048;
    const auto& layout = problem_.layout;
    const int64_t mean =
        min_of<int64_t>(layout.is_rows ? layout.longest : extent() / layout.count, binner::longest) + 1;
    const int64_t wanted = min_of(block_items / mean, max_of(layout.count / enough_blocks, block_items / 4 / mean));
    const auto block_segments =
        static_cast<int>(min_of<int64_t>(cuda::std::bit_ceil(static_cast<unsigned>(wanted)), binner::most_segments));
    chain_.launch<binner>(bin_segments<kind, policies, decltype(Problem::layout)>,
                          ceil_div<int64_t>(layout.count, block_segments), layout, block_segments, sink, staged_.places,
                          problem_.order);
  }

  void sort_clusters([[maybe_unused]] const tile_list& tiles, [[maybe_unused]] int64_t most) {
    if constexpr (cluster_blocks > 1) {
      using sorter = cluster_sorter<kind, policies, Arch>;
      require_tile_fits<sorter, Arch>();
      const auto clusters = min_of<int64_t>(most, ceil_div(2 * hardware::multiprocessors(), +cluster_blocks));
      chain_.launch<sorter>(sort_in_clusters<kind, policies>, clusters * cluster_blocks, tiles, staged_.places,
                            problem_.order);
    }
  }

  void take_route(const range_work<kind>& work) {
    overflow_problem<kind, policy.route, Problem::is_double_buffered> overflow{{}, work, most_pieces(work.bounds)};
    enqueue_step<Arch>(overflow, chain_);
  }

  const Problem& problem_;
  kernel_chain& chain_;
  staging<typename Problem::sort_type> staged_;
};

}  // namespace coop::detail
