// Where the buckets of a partition go next.
#pragma once

#include <coop/backends/device_sort/chain.cuh>
#include <coop/backends/device_sort/cuts.cuh>
#include <coop/backends/device_sort/tile_list.cuh>

namespace coop::detail {

/// Everything in a sort's scratch that must start as zeros.
struct sort_counters {
  static constexpr int most_levels = 7;

  list_size partitioned[most_levels];
  list_size merged;
  unsigned long long merge_steps[2];
  int tiles;
  int binned_tiles;
  int small_tiles;
  int cluster_tiles;
  unsigned long long listed_items;
};

struct bucket_sink {
  place from;  ///< Where the buckets are.
  int tile_items;
  int merge_ways;
  int64_t longest_merged;  ///< A longer bucket is partitioned again, if there is a list for that.
  tile_list tiles;
  range_list partitioned;
  range_list merged;

  /// Each lane hands on a bucket, which may be empty.
  COOP_DEVICE void take(const whole_warp& warp, const item_range& bucket, bool is_sorted, bool is_last = false) const {
    const bool overflows = !is_sorted && bucket.count > tile_items;
    const bool is_partitioned = overflows && !is_last && partitioned.size != nullptr && bucket.count > longest_merged;
    const bool is_merged = overflows && !is_partitioned;
    // The merge's passes alternate between two places, starting so as to end in the output.
    const bool is_odd = is_merged && merge_passes(bucket.count, merged.chunk_items, merge_ways) % 2 == 1;
    const bool has_tiles = !is_partitioned && (!is_sorted || from != place::output);
    tiles.append(warp, has_tiles ? bucket : item_range{}, is_merged ? static_cast<int>(merged.chunk_items) : tile_items,
                 from,
                 is_sorted ? tile_task::copy_to_output
                 : is_odd  ? tile_task::sort_to_spare
                           : tile_task::sort_to_output);
    partitioned.append(warp, is_partitioned ? bucket : item_range{});
    merged.append(warp, is_merged ? bucket : item_range{});
  }
};

struct one_warp {
  static constexpr int threads = warp_size;
  static constexpr int blocks = 8;
  static constexpr cuda::std::size_t shared_bytes = 0;
};

template <class Architectures>
__global__ void clear_counters(sort_counters* counters) {
  follow_chain();
  if (hardware::thread_index().x == 0) *counters = {};
}

/// Hands on ranges as they are.
template <class Architectures>
__global__ void take_ranges(range_list ranges, bucket_sink sink) {
  follow_chain();
  const int count = ranges.range_count();
  for_block_share<one_warp>(ceil_div(count, +warp_size), [&](const auto& block, int batch) {
    const int index = (batch * warp_size) + block.rank();
    sink.take(whole_warp{block.thread}, index < count ? ranges.range(index).items : item_range{}, false);
  });
}

}  // namespace coop::detail
