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

  COOP_DEVICE void take(const item_range& bucket, bool is_sorted) const {
    if (is_sorted && from == place::output) return;
    if (is_sorted || bucket.count <= tile_items) {
      tiles.append(bucket, tile_items, from, place::output, is_sorted);
    } else if (partitioned.size != nullptr) {
      partitioned.append(bucket);
    } else {
      // The merge's passes alternate between two places, starting so as to end in the output.
      const bool is_odd = merge_passes(bucket.count, merged.chunk_items, merge_ways) % 2 == 1;
      tiles.append(bucket, static_cast<int>(merged.chunk_items), from, is_odd ? place::spare : place::output, false);
      merged.append(bucket);
    }
  }
};

struct one_thread {
  static constexpr int threads = 1;
  static constexpr cuda::std::size_t shared_bytes = 0;
};

/// Starts a sort that has no partition.
template <class Architectures>
__global__ void take_whole(bucket_sink sink, device_count whole, sort_counters* counters) {
  follow_chain();
  *counters = {};
  if (const int64_t count = read_count(whole); count != 0) sink.take({0, count}, false);
}

}  // namespace coop::detail
