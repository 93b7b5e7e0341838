// The scratch and the launches of a partition.
#pragma once

#include <coop/backends/device_sort/range_work.cuh>
#include <coop/backends/device_sort/scatter.cuh>

namespace coop::detail {

/// Short chunks share the work out evenly, but each has a row of counts.
template <class Kind, architecture Arch>
int64_t partition_chunk_items(int64_t items) {
  constexpr int64_t tile_items = partition_shape<typename Kind::policies, Arch>::size;
  constexpr int64_t enough_chunks = 1536;
  constexpr int64_t long_chunk = 65536;
  return ceil_div(min_of((items / enough_chunks) + 1, long_chunk), tile_items) * tile_items;
}

/// The partitions of one call, of which none has more than `most_chunks`.
template <class Kind, architecture Arch>
class partition_plan {
  static_assert(chunk_scatterer<Kind, true, Arch>::shared_bytes <= hardware::most_shared_bytes(Arch),
                "coop: the policy's partition_threads times partition_items needs more shared memory than a block has");

 public:
  partition_plan(int64_t most_chunks, kernel_chain& chain)
      : counts_{chain.take<int64_t>(most_chunks * label_count)},
        totals_{chain.take<int64_t>(most_chunks / partition_pass::few_chunks * label_count)} {}

  template <class Divider>
  void enqueue(kernel_chain& chain, const range_list& ranges, const range_bounds& bounds,
               const sort_places<Kind>& places, place from, place to, const Divider& divider) const {
    using scatterer = chunk_scatterer<Kind, Divider::stores_labels, Arch>;
    const bool counts = Divider::stores_labels || bounds.longest > scatterer::size;
    const partition_pass pass{ranges, counts ? counts_ : nullptr, totals_};
    const int64_t chunks = bounds.chunks(ranges.chunk_items);
    if (counts) {
      chain.launch_for<chunk_counter<Divider, Arch>>(count_chunks<Divider>, chunks, bounds.are_likely, pass,
                                                     places.from(from).keys, divider);
    }
    if (bounds.longest > partition_pass::few_chunks * ranges.chunk_items) {
      chain.launch_resident<count_scanner>(scan_counts<typename Kind::team_type::architectures>,
                                           bounds.ranges * count_scanner::blocks_per_range, pass);
    }
    chain.launch_for<scatterer>(scatter_chunks<Kind, Divider>, chunks, bounds.are_likely, pass, places.from(from),
                                places.to(to), divider);
  }

 private:
  int64_t* counts_;
  int64_t* totals_;
};

}  // namespace coop::detail
