// The scratch and the launches of a partition.
#pragma once

#include <coop/backends/device_sort/scatter.cuh>

namespace coop::detail {

/// The partitions of one call, each of at most `most_ranges` ranges with `most_items` items in all.
template <class Kind, architecture Arch>
class partition_plan {
  static constexpr int tile_items = partition_shape<typename Kind::policies, Arch>::size;
  static_assert(chunk_scatterer<Kind, true, Arch>::shared_bytes <= hardware::most_shared_bytes(Arch),
                "coop: the policy's partition_threads times partition_items needs more shared memory than a block has");

 public:
  partition_plan(int64_t most_items, int64_t most_ranges, kernel_chain& chain)
      : most_items_{most_items},
        chunk_items_{chunk_items_for(most_items)},
        counts_{chain.take<int64_t>(most_chunks(most_ranges) * label_count)},
        totals_{chain.take<int64_t>(most_ranges * label_count)} {}

  [[nodiscard]] int64_t chunk_items() const { return chunk_items_; }
  [[nodiscard]] int64_t most_chunks(int64_t ranges) const { return ((most_items_ - 1) / chunk_items_) + ranges; }

  /// `ranges` has `chunk_items()`, and at most `most_ranges` ranges.
  template <class Divider>
  void enqueue(kernel_chain& chain, const range_list& ranges, int64_t most_ranges, const sort_places<Kind>& places,
               place from, place to, const Divider& divider) const {
    const bool counts = Divider::stores_labels || most_items_ > tile_items;
    const partition_pass pass{ranges, counts ? counts_ : nullptr, totals_};
    const int64_t blocks = most_chunks(most_ranges);
    if (counts) {
      chain.launch<chunk_counter<Divider, Arch>>(count_chunks<Divider>, blocks, pass, places.from(from).keys, divider);
    }
    if (most_chunks(1) > partition_pass::few_chunks) {
      chain.launch<count_scanner>(scan_counts<typename Kind::team_type::architectures>,
                                  most_ranges * count_scanner::blocks_per_range, pass);
    }
    chain.launch<chunk_scatterer<Kind, Divider::stores_labels, Arch>>(scatter_chunks<Kind, Divider>, blocks, pass,
                                                                      places.from(from), places.to(to), divider);
  }

 private:
  /// Short chunks share the work out evenly, but each has a row of counts.
  static int64_t chunk_items_for(int64_t items) {
    constexpr int64_t enough_chunks = 1536;
    constexpr int64_t long_chunk = 32768;
    return ceil_div<int64_t>(min_of(ceil_div(items, enough_chunks), long_chunk), tile_items) * tile_items;
  }

  int64_t most_items_;
  int64_t chunk_items_;
  int64_t* counts_;
  int64_t* totals_;
};

}  // namespace coop::detail
