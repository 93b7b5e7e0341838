// The scratch and the launches of a sample sort. With no partition, it is a merge sort.
#pragma once

#include <coop/backends/device_sort/bin_tiles.cuh>
#include <coop/backends/device_sort/merge_ranges.cuh>
#include <coop/backends/device_sort/partition.cuh>
#include <coop/backends/device_sort/sample.cuh>
#include <coop/backends/device_sort/staging.cuh>

namespace coop::detail {

/// How often to partition, and into how many buckets.
struct partition_levels {
  int levels = 0;
  int upper_buckets = 1;  ///< Of each range, at every level but the last.
  sampling last{};

  template <class Policy>
  static partition_levels plan(int64_t count, const Policy& policy) {
    // Few items go faster in more buckets than they need, which keep the whole GPU busy.
    constexpr int64_t least_bucket_items = 512;
    const int tile_items = policy.threads_per_block * policy.items_per_thread;
    const int64_t full_bucket = max_of(tile_items * policy.bucket_percent / 100, 1);
    const int64_t bucket_items =
        min_of(max_of(ceil_div<int64_t>(count, policy.most_buckets), least_bucket_items), full_bucket);
    const int64_t buckets = ceil_div(count, bucket_items);
    // The more room a bucket has to spare, the fewer samples keep it within its tile.
    const auto samples = static_cast<int>(min_of<int64_t>(max_of<int64_t>(64 * bucket_items / tile_items, 8), 32));

    partition_levels made{1, 4, {policy.most_buckets, static_cast<int>(bucket_items), samples}};
    // Rather than partition again, let buckets grow half way to their tile.
    const int64_t fewest_buckets = ceil_div(count, (full_bucket + tile_items) / 2);
    while (power(policy.most_buckets, made.levels) < fewest_buckets && made.levels < sort_counters::most_levels) {
      ++made.levels;
    }
    while (made.upper_buckets < policy.most_buckets && power(made.upper_buckets, made.levels) < buckets) {
      ++made.upper_buckets;
    }
    return made;
  }

  [[nodiscard]] int64_t most_ranges(int level) const { return power(upper_buckets, level); }

  [[nodiscard]] sampling at(int level) const {
    return {level + 1 == levels ? last.most_buckets : upper_buckets, last.bucket_items, last.samples_per_bucket};
  }

  /// A bound on the buckets that are not partitioned again.
  [[nodiscard]] int64_t most_leaves(int64_t count) const {
    if (levels == 0) return 1;
    const int64_t ranges = most_ranges(levels - 1);
    return min_of(ranges * last.most_buckets, (count / last.bucket_items) + (4 * ranges));
  }

 private:
  static int64_t power(int64_t base, int exponent) { return exponent == 0 ? 1 : base * power(base, exponent - 1); }
};

template <class Shape, architecture Arch>
constexpr void require_tile_fits() {
  static_assert(
      Shape::shared_bytes <= hardware::most_shared_bytes(Arch),
      "coop: the policy's threads_per_block times items_per_thread needs more shared memory than a block has");
}

template <class Problem, architecture Arch>
class sample_plan {
  using kind = typename Problem::kind;
  using divider = sampled_divider<typename kind::key_type, typename kind::order_type, typename kind::policies>;
  using sorter = tile_sorter<kind, Arch>;
  using merger = run_merger<kind, Arch>;
  static constexpr auto policy = kind::policies::on(Arch);

 public:
  sample_plan(const Problem& problem, kernel_chain& chain)
      : problem_{problem}, chain_{chain}, staged_{problem, is_one_tile() ? 1 : 2, !is_one_tile(), chain} {}

  template <bool Partitions>
  void enqueue() {
    require_tile_fits<sorter, Arch>();
    require_tile_fits<merger, Arch>();
    staged_.copy_in(chain_);
    if (is_one_tile()) {
      chain_.launch<sorter>(sort_tiles<kind>, 1, {problem_.count, staged_.first}, staged_.places, problem_.order);
    } else {
      sort_many_tiles<Partitions>();
    }
    staged_.copy_out(chain_);
  }

 private:
  [[nodiscard]] bool is_one_tile() const { return problem_.count.bound <= sorter::size; }

  range_list take_list(list_size& size, int64_t chunk_items, int64_t most_ranges, int64_t most_chunks) {
    return {problem_.count, chunk_items, &size, chain_.take<listed_range>(most_ranges), chain_.take<int>(most_chunks)};
  }

  template <bool Partitions>
  void sort_many_tiles() {
    const int64_t count = problem_.count.bound;
    const auto levels = Partitions ? partition_levels::plan(count, policy) : partition_levels{};
    const int64_t most_tiles = levels.most_leaves(count) + (count / merger::run_items);
    const int64_t most_merged = min_of(levels.most_leaves(count), count / sorter::size);
    const int64_t most_runs = most_merged + (count / merger::run_items);

    sort_counters& counters = *chain_.take<sort_counters>(1);
    const merge_work merged{take_list(counters.merged, merger::run_items, most_merged, most_runs),
                            chain_.take<int64_t>(most_runs * policy.merge_ways), chain_.take<bool>(most_merged),
                            counters.merge_steps};
    const tile_list tiles{problem_.count, staged_.first, &counters.tiles, chain_.take<listed_tile>(most_tiles)};
    const bucket_sink sink{staged_.first, sorter::size, policy.merge_ways, tiles, {}, merged.runs};
    if constexpr (Partitions) {
      partition(levels, sink, counters);
    } else {
      chain_.launch<one_warp>(take_whole<typename kind::team_type::architectures>, 1, sink, problem_.count, &counters);
    }
    tile_list unsorted = tiles;
    if constexpr (Partitions && bins_tiles<kind, Arch>()) {
      using binner = tile_binner<kind, Arch>;
      static_assert(binner::shared_bytes <= hardware::most_shared_bytes(Arch),
                    "coop: the policy's binning_threads must be 0, since its tile is too large to bin");
      unsorted = {problem_.count, staged_.first, &counters.crowded_tiles, chain_.take<listed_tile>(most_tiles)};
      chain_.launch_resident<binner>(bin_tiles<kind>, most_tiles, tiles, unsorted, staged_.places, problem_.order);
    }
    chain_.launch_resident<sorter>(sort_tiles<kind>, most_tiles, unsorted, staged_.places, problem_.order);
    chain_.launch_resident<merger>(merge_ranges<kind>, most_runs, merged, staged_.places, problem_.order);
  }

  void partition(const partition_levels& levels, bucket_sink sink, sort_counters& counters) {
    using registry = typename kind::registry;
    using sampler = range_sampler<divider, registry, Arch>;
    require_tile_fits<sampler, Arch>();
    const int64_t most_ranges = levels.most_ranges(levels.levels - 1);
    const partition_plan<kind, Arch> passes{problem_.count.bound, most_ranges, chain_};
    auto* divisions = chain_.take<typename divider::division>(most_ranges);
    auto* labels = chain_.take<label_byte>(problem_.count.bound);

    range_list ranges{problem_.count, passes.chunk_items()};
    for (int level = 0; level < levels.levels; ++level) {
      const place from = cuda::std::exchange(sink.from, place_after(sink.from));
      const int64_t buckets = levels.most_ranges(level + 1);
      sink.partitioned = level + 1 == levels.levels ? range_list{}
                                                    : take_list(counters.partitioned[level], passes.chunk_items(),
                                                                buckets, passes.most_chunks(buckets));
      const divider by_sample{divisions, labels, sink, problem_.order};
      chain_.launch<sampler>(sample_ranges<divider, registry>, levels.most_ranges(level), ranges,
                             staged_.places.from(from).keys, by_sample, levels.at(level),
                             level == 0 ? &counters : nullptr);
      passes.enqueue(chain_, ranges, levels.most_ranges(level), staged_.places, from, sink.from, by_sample);
      ranges = sink.partitioned;
    }
  }

  const Problem& problem_;
  kernel_chain& chain_;
  staging<Problem> staged_;
};

}  // namespace coop::detail
