// Sorting a list of long ranges: what each way to do that is given, and the stages that finish what it hands back.
#pragma once

#include <coop/backends/device_sort/bucket_sink.cuh>
#include <coop/backends/device_sort/merge_ranges.cuh>

namespace coop::detail {

/// What the host knows of a list of ranges.
struct range_bounds {
  int64_t items;  ///< In all.
  int64_t ranges;
  int64_t longest;
  bool are_likely;  ///< Whether the list is likely to reach them.
  int64_t shortest = 1;

  [[nodiscard]] int64_t chunks(int64_t chunk_items) const {
    // A range has one chunk, or else chunks that are more than half full on average.
    const int64_t by_density = items / min_of(shortest, max_of<int64_t>(chunk_items / 2, 1));
    return min_of(min_of((items / chunk_items) + ranges, ranges * ceil_div(longest, chunk_items)), by_density);
  }

  static range_bounds of(const row_set& rows) {
    return {rows.rows * rows.width.bound, rows.rows, rows.width.bound, true};
  }
};

inline range_list take_range_list(kernel_chain& chain, list_size& size, int64_t chunk_items,
                                  const range_bounds& bounds) {
  return {{}, chunk_items, &size, chain.take<listed_range>(bounds.ranges), chain.take<int>(bounds.chunks(chunk_items))};
}

template <class Kind>
struct range_work {
  typename Kind::team_type team;
  range_list ranges;
  range_bounds bounds;
  sort_places<Kind> places;
  typename Kind::order_type order;
  bucket_sink sink;  ///< Its `from` is where the ranges are.
  sort_counters* counters;
};

template <class Shape, architecture Arch>
constexpr void require_tile_fits() {
  static_assert(
      Shape::shared_bytes <= hardware::most_shared_bytes(Arch),
      "coop: the policy's threads_per_block times items_per_thread needs more shared memory than a block has");
}

template <architecture Arch, class Kind>
void enqueue_tile_sorts(kernel_chain& chain, const tile_list& tiles, int64_t most_tiles,
                        const sort_places<Kind>& places, const typename Kind::order_type& order) {
  require_tile_fits<tile_sorter<Kind, Arch>, Arch>();
  chain.launch_resident<tile_sorter<Kind, Arch>>(sort_tiles<Kind>, most_tiles, tiles, places, order);
}

/// Sorts and merges what its `sink` is handed: at most `pieces` ranges, with `items` in all.
template <class Kind, architecture Arch>
class finishing {
  using merger = run_merger<Kind, Arch>;
  static constexpr int ways = merger::policy.merge_ways;

 public:
  /// One pass of the merge costs less than a partition, and less scratch.
  static constexpr int64_t one_pass_items = int64_t{merger::run_items} * ways;

  sort_counters* counters;
  bucket_sink sink;

  finishing(kernel_chain& chain, place from, int64_t items, int64_t pieces, int64_t longest_merged)
      : counters{chain.take<sort_counters>(1)}, sink{}, most_tiles_{pieces + (items / merger::run_items)} {
    const range_bounds merged{items, min_of(pieces, items / merger::size), items, false};
    most_runs_ = merged.chunks(merger::run_items);
    merged_ = {take_range_list(chain, counters->merged, merger::run_items, merged),
               chain.take<int64_t>(most_runs_ * ways), chain.take<bool>(merged.ranges), counters->merge_steps};
    const tile_list tiles{{}, from, &counters->tiles, chain.take<listed_tile>(most_tiles_)};
    sink = {from, merger::size, ways, longest_merged, tiles, {}, merged_.runs};
  }

  void enqueue(kernel_chain& chain, const sort_places<Kind>& places, const typename Kind::order_type& order) const {
    enqueue_tile_sorts<Arch, Kind>(chain, sink.tiles, most_tiles_, places, order);
    require_tile_fits<merger, Arch>();
    chain.launch_resident<merger>(merge_ranges<Kind>, most_runs_, merged_, places, order);
  }

 private:
  int64_t most_tiles_;
  int64_t most_runs_ = 0;
  merge_work merged_{};
};

template <class Kind>
void enqueue_clearing(kernel_chain& chain, sort_counters* counters) {
  chain.launch<one_warp>(clear_counters<typename Kind::team_type::architectures>, 1, counters);
}

/// The way that leaves everything to the merge.
template <class Kind>
void enqueue_merging(const range_work<Kind>& work, kernel_chain& chain) {
  chain.launch_resident<one_warp>(take_ranges<typename Kind::team_type::architectures>,
                                  ceil_div<int64_t>(work.bounds.ranges, warp_size), work.ranges, work.sink);
}

}  // namespace coop::detail
