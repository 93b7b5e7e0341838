// Choosing how to divide each range, from a sample of its keys.
#pragma once

#include <coop/backends/device_sort/bucket_sink.cuh>
#include <coop/backends/device_sort/labellers.cuh>
#include <coop/backends/steps/strata.cuh>
#include <coop/backends/steps/team_reduce.cuh>

namespace coop::detail {

/// The divider of a sample sort.
template <class Key, class Order, class Policies>
struct sampled_divider {
  using key_type = Key;
  using policies = Policies;
  using division = range_division<Key, Order>;
  static constexpr bool stores_labels = true;
  static constexpr cuda::std::size_t shared_bytes = sizeof(division::splitters);

  division* divisions;
  label_byte* labels;
  bucket_sink sink;
  Order order;

  template <class Use>
  COOP_DEVICE void with_labeller(const range_chunk& chunk, Use use) const {
    const int range = chunk.range_index;
    if constexpr (coded_order<Order>) {
      if (divisions[range].is_even) {
        use(cheap_labeller<slicing>{{divisions[range].slices, order}});
        return;
      }
    }
    // Each range has labels of its own, so that even a caller's ranges that overlap scatter what they counted.
    use(splitter_labeller<Key, Order>{divisions[range], order,
                                      labels + (chunk.range.first_item - chunk.range.items.begin)});
  }

  /// Whole warps call it, each thread with the bucket of its rank.
  COOP_DEVICE void hand_on(int range, int bucket, const item_range& items) const {
    const division& made = divisions[range];
    sink.take(whole_warp{static_cast<unsigned>(bucket)}, items, made.is_uniform(bucket, order), made.is_last);
  }

 private:
  struct slicing {
    decltype(division::slices) slices;
    const Order& order;

    COOP_DEVICE word operator()(const Key& key) const { return slices.slice_of(order.rank(key)); }
  };
};

struct sampling {
  int bucket_items;  ///< The mean to aim for.
  int samples_per_bucket;
  int most_buckets;
  /// Only a range of more items is partitioned again, and so is better cut into only `upper_buckets`.
  int64_t direct_items;
  int upper_buckets;
};

template <class Divider, class Registry, architecture Arch>
class range_sampler : public tile_shape<typename Divider::policies, Arch> {
  using shape = tile_shape<typename Divider::policies, Arch>;
  using team = typename shape::team;
  using key = typename Divider::key_type;
  using order_type = decltype(Divider::order);
  using division = typename Divider::division;
  using probes = probing<key, order_type>;
  using probe = typename probes::probe;
  static constexpr int items = shape::items;
  static constexpr int warp_items = warp_size * items;

  using sort_problem = merge_sort_problem<team, probe, no_value, items, typename probes::probe_order,
                                          sort_traits{.partial = true}, Registry>;
  using sample_tile = vector_tile<probe, team, items>;
  using least_pair = least_of_each<probe, 2>;
  static constexpr cuda::std::size_t counter_bytes = sizeof(word) * label_count;

 public:
  static constexpr cuda::std::size_t shared_bytes =
      max_of(max_of(step_bytes<sort_problem>, sample_tile::bytes()),
             counter_bytes + team_reduce_bytes<team, pack<probe, 2>, least_pair>());

  static constexpr int blocks = shape::blocks_for(64, shared_bytes);

  COOP_DEVICE static void divide(const team& block, const item_range& range, const key* keys, const order_type& order,
                                 const sampling& wanted, division& made) {
    constexpr int64_t least_buckets = 4;
    const auto buckets = static_cast<int>(
        min_of<int64_t>(max_of(ceil_div<int64_t>(range.count, wanted.bucket_items), least_buckets),
                        range.count <= wanted.direct_items ? wanted.most_buckets : wanted.upper_buckets));
    const int count = min_of(ceil_div(buckets * wanted.samples_per_bucket, +warp_items) * warp_items, +shape::size);
    const bool has_samples = block.rank() * items < count;
    // Threads beyond the count repeat the first warp's samples, which leaves the sample's span as it is.
    const sample_places places{range.count, count, has_samples ? block.thread : block.thread % warp_size};
    const wide_pointer<const key> first{keys + range.begin};
    const auto drawn =
        make_items<items>([&](int index) -> probe { return probes::probe_of(first[places.at(index)], order); });
    sort_problem samples{block, drawn, {}, probes::order_of(order), count};

    bool is_even = false;
    if constexpr (coded_order<order_type>) is_even = try_slices(samples, has_samples, buckets, made);
    if (block.rank() == 0) {
      made.is_last = range.count <= wanted.direct_items;
      made.is_even = is_even;
      made.buckets = buckets;
    }
    if (is_even) return;
    delegate<Arch>(samples, hardware::dynamic_shared());
    pick_splitters(samples, buckets, made);
  }

 private:
  /// A few neighbours, which cost one access, from a fixed but scattered place in each equal part of a range.
  class sample_places {
    static constexpr word neighbours = 4;

   public:
    COOP_DEVICE sample_places(int64_t count, int samples, unsigned thread)
        : count_{count},
          stretches_{count, static_cast<word>(samples) / neighbours},
          own_{(thread / warp_size * warp_items) + (thread % warp_size)} {}

    [[nodiscard]] COOP_DEVICE int64_t at(int index) const {
      const word part = (own_ / neighbours) + (index * warp_size / neighbours);
      const int64_t first = stretches_.position_in(part);
      return min_of<int64_t>((first & -int64_t{neighbours}) + (own_ % neighbours), count_ - 1);
    }

   private:
    int64_t count_;
    strata stretches_;
    word own_;
  };

  /// Whether no even slice of the samples' range has more of them than chance explains.
  COOP_DEVICE static bool try_slices(const sort_problem& samples, bool has_samples, int buckets, division& made) {
    const team& block = samples.team;
    auto* counters = reinterpret_cast<word*>(hardware::dynamic_shared());
    for (int bucket = block.rank(); bucket < label_count; bucket += team::size) counters[bucket] = 0;
    pack<probe, 2> ends = least_pair::identity();
    COOP_UNROLL
    for (int index = 0; index < items; ++index)
      ends = least_pair{}(ends, {{samples.keys[index], ~samples.keys[index]}});
    block.sync();
    ends = team_reduce<Arch, true, false>(block, ends, least_pair{}, team::size,
                                          hardware::dynamic_shared() + counter_bytes);
    const auto slices = even_slices<probe>::between(ends[0], ~ends[1], buckets);
    COOP_UNROLL
    for (int index = 0; index < items; ++index) {
      if (has_samples) hardware::fetch_add(counters + slices.slice_of(samples.keys[index]), 1U);
    }
    block.sync();

    const int mean = ceil_div(samples.valid_items, buckets);
    bool is_crowded = slices.high - slices.low < static_cast<probe>(buckets);
    for (int bucket = block.rank(); bucket < buckets; bucket += team::size) {
      constexpr int deviations = 5;
      const int excess = max_of(static_cast<int>(counters[bucket]) - mean, 0);
      is_crowded = is_crowded || excess * excess > deviations * deviations * mean;
    }
    if (block.rank() == 0) made.slices = slices;
    return !block.any(is_crowded);
  }

  COOP_DEVICE static void pick_splitters(const sort_problem& sorted, int buckets, division& made) {
    const team& block = sorted.team;
    const sample_tile tile{block, hardware::dynamic_shared()};
    tile.write_blocked(sorted.keys);
    block.sync();
    // The tree is filled up with copies of the last one.
    const auto splitter_above = [&](int bucket) {
      return tile.read((min_of(bucket, buckets - 2) + 1) * sorted.valid_items / buckets);
    };
    const int leaves = static_cast<int>(cuda::std::bit_ceil(static_cast<unsigned>(buckets)));
    bool has_equal = false;
    for (int bucket = block.rank(); bucket < leaves; bucket += team::size) {
      const probe above = splitter_above(bucket);
      made.splitters[division::node_above(leaves + bucket)] = {{above}};
      if (bucket > 0 && bucket < buckets - 1) has_equal |= !sorted.order(splitter_above(bucket - 1), above);
    }
    has_equal = block.any(has_equal);
    if (block.rank() == 0) made.has_equal_splitters = has_equal;
  }
};

template <class Divider, class Registry>
using own_range_sampler = range_sampler<Divider, Registry, kernel_architecture<Divider>()>;

/// The first one of a sort also clears its `counters`.
template <class Divider, class Registry>
__global__ void __launch_bounds__((own_range_sampler<Divider, Registry>::threads), 1)
    sample_ranges(range_list ranges, const typename Divider::key_type* keys, Divider divider, sampling wanted,
                  sort_counters* counters) {
  follow_chain();
  using sampler = own_range_sampler<Divider, Registry>;
  if (counters != nullptr && own_block() == 0 && hardware::thread_index().x == 0) *counters = {};
  for_block_share<sampler>(ranges.range_count(), [&](const auto& block, int index) {
    sampler::divide(block, ranges.range(index).items, keys, divider.order, wanted, divider.divisions[index]);
  });
}

}  // namespace coop::detail
