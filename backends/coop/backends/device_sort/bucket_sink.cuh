// Where the buckets of a partition go next.
#pragma once

#include <coop/backends/device_sort/cuts.cuh>
#include <coop/backends/device_sort/sort_tiles.cuh>

namespace coop::detail {

/// Everything in a sort's scratch that must start as zeros.
struct sort_counters {
  static constexpr int most_levels = 7;

  list_size partitioned[most_levels];
  list_size merged;
  unsigned long long merge_steps[2];
  int tiles;
  int crowded_tiles;
};

struct bucket_sink {
  place from;  ///< Where the buckets are.
  int tile_items;
  int merge_ways;
  tile_list tiles;
  range_list partitioned;  ///< Has no memory after the last partition.
  range_list merged;

  /// Each lane hands on a bucket, which may be empty.
  COOP_DEVICE void take(const whole_warp& warp, const item_range& bucket, bool is_sorted) const {
    const bool overflows = !is_sorted && bucket.count > tile_items;
    const bool is_last = partitioned.size == nullptr;
    listed_tile model{0, tile_items, from, place::output, is_sorted};
    if (overflows && is_last) {
      model.count = static_cast<int>(merged.chunk_items);
      // The merge's passes alternate between two places, starting so as to end in the output.
      if (merge_passes(bucket.count, merged.chunk_items, merge_ways) % 2 == 1) model.to = place::spare;
    }
    const bool has_tiles = overflows ? is_last : !is_sorted || from != place::output;
    tiles.append(warp, has_tiles ? bucket : item_range{}, model);
    (is_last ? merged : partitioned).append(warp, overflows ? bucket : item_range{});
  }
};

struct one_warp {
  static constexpr int threads = warp_size;
  static constexpr cuda::std::size_t shared_bytes = 0;
};

/// Starts a sort that has no partition.
template <class Architectures>
__global__ void take_whole(bucket_sink sink, device_count whole, sort_counters* counters) {
  follow_chain();
  const whole_warp warp{hardware::thread_index().x};
  if (warp.rank() == 0) *counters = {};
  sink.take(warp, {0, warp.rank() == 0 ? read_count(whole) : 0}, false);
}

}  // namespace coop::detail
