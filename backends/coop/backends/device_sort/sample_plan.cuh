// The scratch and the launches of a sample sort's partitions.
#pragma once

#include <coop/backends/device_sort/bin_tiles.cuh>
#include <coop/backends/device_sort/default_policy.hpp>
#include <coop/backends/device_sort/partition.cuh>
#include <coop/backends/device_sort/sample.cuh>

namespace coop::detail {

/// A sample sort keeps a byte for each item, which would be too much scratch beside smaller ones.
template <class Kind>
concept has_room_for_labels = sizeof(typename Kind::key_type) + value_bytes_of<typename Kind::value_type> >= 4;

/// How often to partition, and into how many buckets.
class partition_levels {
 public:
  int count = 1;

  template <class Policy>
  partition_levels(const range_bounds& first, int64_t longest_merged, const Policy& policy)
      : first_{first}, longest_merged_{longest_merged} {
    // Few items go faster in more buckets than they need, which keep the whole GPU busy.
    constexpr int64_t least_bucket_items = 512;
    const int tile_items = policy.threads_per_block * policy.items_per_thread;
    const int64_t full_bucket = max_of(tile_items * policy.bucket_percent / 100, 1);
    const int64_t bucket_items =
        min_of(max_of(ceil_div<int64_t>(first.items, policy.most_buckets), least_bucket_items), full_bucket);
    // The more room a bucket has to spare, the fewer samples keep it within its tile.
    const auto samples = static_cast<int>(min_of<int64_t>(max_of<int64_t>(64 * bucket_items / tile_items, 8), 32));
    // Rather than partition again, let buckets grow half way to their tile.
    const int64_t stretched_bucket = (full_bucket + tile_items) / 2;
    wanted_ = {static_cast<int>(bucket_items), samples, policy.most_buckets, policy.most_buckets * stretched_bucket, 4};
    while (power(policy.most_buckets, count) * stretched_bucket < first.longest && count < sort_counters::most_levels)
      ++count;
    while (wanted_.upper_buckets < policy.most_buckets &&
           power(wanted_.upper_buckets, count) * bucket_items < first.longest) {
      ++wanted_.upper_buckets;
    }
  }

  [[nodiscard]] sampling sampling_at(int level) const {
    sampling wanted = wanted_;
    if (level + 1 == count) wanted.upper_buckets = wanted.most_buckets;
    return wanted;
  }

  [[nodiscard]] range_bounds bounds_at(int level) const {
    if (level == 0) return first_;
    const int64_t ranges = min_of(upper_buckets_at(level - 1), first_.items / (longest_merged_ + 1));
    return {first_.items, ranges, first_.longest, first_.are_likely, longest_merged_ + 1};
  }

  /// A bound on the buckets of all levels. An item is in only one range that is cut into buckets of the mean size.
  [[nodiscard]] int64_t most_buckets() const {
    int64_t buckets = first_.items / wanted_.bucket_items;
    for (int level = 0; level < count; ++level) {
      buckets += (4 * bounds_at(level).ranges) + (level + 1 < count ? upper_buckets_at(level) : 0);
    }
    return buckets;
  }

 private:
  static int64_t power(int64_t base, int exponent) { return exponent == 0 ? 1 : base * power(base, exponent - 1); }

  [[nodiscard]] int64_t upper_buckets_at(int level) const {
    return min_of(bounds_at(level).ranges, first_.items / wanted_.direct_items) * wanted_.upper_buckets;
  }

  range_bounds first_;
  int64_t longest_merged_;
  sampling wanted_{};
};

/// Partitions the ranges until their buckets are short. If it `clears`, its first kernel clears the work's counters.
template <architecture Arch, class Kind>
void enqueue_sampled_partitions(const range_work<Kind>& work, kernel_chain& chain, bool clears) {
  using divider = sampled_divider<typename Kind::key_type, typename Kind::order_type, typename Kind::policies>;
  using sampler = range_sampler<divider, typename Kind::registry, Arch>;
  require_tile_fits<sampler, Arch>();
  const partition_levels levels{work.bounds, work.sink.longest_merged, sampler::policy};
  range_list ranges = work.ranges;
  const range_bounds last = levels.bounds_at(levels.count - 1);
  const partition_plan<Kind, Arch> passes{
      max_of(last.chunks(ranges.chunk_items), work.bounds.chunks(ranges.chunk_items)), chain};
  auto* divisions = chain.take<typename divider::division>(max_of(last.ranges, work.bounds.ranges));
  auto* labels = chain.take<label_byte>(work.bounds.items);

  bucket_sink sink = work.sink;
  const int64_t most_tiles = levels.most_buckets() + (work.bounds.items / sink.merged.chunk_items);
  if constexpr (bins_tiles<Kind, Arch>())
    sink.tiles = {{}, sink.from, &work.counters->binned_tiles, chain.take<listed_tile>(most_tiles)};

  for (int level = 0; level < levels.count; ++level) {
    const range_bounds bounds = levels.bounds_at(level);
    const place from = cuda::std::exchange(sink.from, place_after(sink.from));
    sink.partitioned = level + 1 == levels.count ? range_list{}
                                                 : take_range_list(chain, work.counters->partitioned[level + 1],
                                                                   ranges.chunk_items, levels.bounds_at(level + 1));
    const divider by_sample{divisions, labels, sink, work.order};
    chain.launch_resident<sampler>(sample_ranges<divider, typename Kind::registry>, bounds.ranges, ranges,
                                   work.places.from(from).keys, by_sample, levels.sampling_at(level),
                                   clears && level == 0 ? work.counters : nullptr);
    passes.enqueue(chain, ranges, bounds, work.places, from, sink.from, by_sample);
    ranges = sink.partitioned;
  }

  if constexpr (bins_tiles<Kind, Arch>()) {
    using binner = tile_binner<Kind, Arch>;
    static_assert(binner::shared_bytes <= hardware::most_shared_bytes(Arch),
                  "coop: the policy's binning_threads must be 0, since its tile is too large to bin");
    chain.launch_resident<binner>(bin_tiles<Kind>, most_tiles, sink.tiles, work.sink.tiles, work.places, work.order);
  }
}

}  // namespace coop::detail
