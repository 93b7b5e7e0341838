// The first half of a partition: how many items each chunk has for each bucket, and where they therefore go.
#pragma once

#include <coop/backends/device_sort/chain.cuh>

namespace coop::detail {

/// An item's label is its bucket within its range.
using label_byte = cuda::std::uint8_t;
inline constexpr int label_bits = 8;
inline constexpr int label_count = 1 << label_bits;

/// One partition of every range of a list.
struct partition_pass {
  /// The blocks of a range with no more chunks than this add up its counts themselves.
  static constexpr int few_chunks = 16;

  range_list ranges;
  int64_t* counts;  ///< For each chunk and label. For a range of more chunks, they become those of its earlier ones.
  int64_t* totals;  ///< For each such range and label, at a row that follows from its first chunk.

  [[nodiscard]] COOP_DEVICE int64_t& count(int chunk, int bucket) const {
    return counts[(int64_t{chunk} * label_count) + bucket];
  }
  [[nodiscard]] COOP_DEVICE int64_t& total(const listed_range& range, int bucket) const {
    return totals[(int64_t{range.first_chunk / few_chunks} * label_count) + bucket];
  }
};

/// A tile of a partition. Each warp holds neighbouring rows of 32 items.
template <class Policies, architecture Arch>
struct partition_shape {
  static constexpr auto policy = Policies::on(Arch);
  static constexpr int threads = policy.partition_threads;
  static constexpr int items = policy.partition_items;
  static constexpr int blocks = resident_limit<Arch>(policy.partition_blocks, threads, 0);
  static constexpr int size = threads * items;
  static constexpr cache_hint hint = policy.load_modifier;
  using team = block_team<threads>;
  using rows = strided_share<items, warp_size>;

  /// Calls `visit(done, rows)` for each tile of `chunk`, with the items that come before it.
  template <class Visit>
  COOP_DEVICE static void for_tiles(const team& block, const item_range& chunk, Visit visit) {
    const auto own = static_cast<int>((block.thread / warp_size * warp_size * items) + (block.thread % warp_size));
    COOP_NO_UNROLL
    for (int done = 0; done < static_cast<int>(chunk.count); done += size) {
      visit(done, rows{own, min_of(static_cast<int>(chunk.count) - done, +size)});
    }
  }
};

/// A divider says how to label each range's keys: `with_labeller(chunk, use)` calls `use` with a labeller. That
/// has `labels_of(keys, scratch)`. If it `is_costly`, it first needs `prepare(team, scratch)`, and it has an array
/// `labels` in which they are kept for the second half.
template <class Divider, architecture Arch>
struct chunk_counter : partition_shape<typename Divider::policies, Arch> {
  using shape = partition_shape<typename Divider::policies, Arch>;
  using key = typename Divider::key_type;

  /// One more counter takes the places that a partial tile leaves empty, since skipping them would take a branch.
  static constexpr cuda::std::size_t counter_bytes = aligned_for_scratch(sizeof(word) * (label_count + 1));
  static constexpr cuda::std::size_t shared_bytes = counter_bytes + Divider::shared_bytes;

  template <class Labeller>
  COOP_DEVICE static void count(const typename shape::team& team, const partition_pass& pass, int index,
                                const item_range& chunk, const key* keys, const Labeller& labeller) {
    auto* counters = reinterpret_cast<word*>(hardware::dynamic_shared());
    cuda::std::byte* scratch = hardware::dynamic_shared() + counter_bytes;
    if (team.rank() < label_count) counters[team.rank()] = 0;
    if constexpr (Labeller::is_costly) labeller.prepare(team, scratch);
    team.sync();

    shape::for_tiles(team, chunk, [&](int done, const typename shape::rows& rows) {
      const int64_t begin = chunk.begin + done;
      const auto labels = labeller.labels_of(rows.template load<shape::hint>(keys + begin), scratch);
      COOP_UNROLL
      for (int row = 0; row < shape::items; ++row) {
        hardware::fetch_add(counters + (rows.has(row) ? labels[row] : label_count), 1U);
      }
      if constexpr (Labeller::is_costly) {
        rows.store(labeller.labels + begin,
                   make_items<shape::items>([&](int row) { return static_cast<label_byte>(labels[row]); }));
      }
    });
    team.sync();
    if (team.rank() < label_count) pass.count(index, team.rank()) = counters[team.rank()];
  }
};

template <class Divider>
using own_chunk_counter = chunk_counter<Divider, kernel_architecture<Divider>()>;

template <class Divider>
__global__ void __launch_bounds__(own_chunk_counter<Divider>::threads)
    count_chunks(partition_pass pass, const typename Divider::key_type* keys, Divider divider) {
  follow_chain();
  for_block_share<own_chunk_counter<Divider>>(pass.ranges.chunk_count(), [&](const auto& block, int index) {
    const range_chunk chunk = pass.ranges.chunk(index);
    divider.with_labeller(chunk, [&](const auto& labeller) {
      own_chunk_counter<Divider>::count(block, pass, index, chunk.items, keys, labeller);
    });
  });
}

/// A block scans a few columns of a range's counts, each thread taking a stretch of one.
struct count_scanner {
  static constexpr int columns = 8;
  static constexpr int stretches = 32;
  static constexpr int threads = columns * stretches;
  static constexpr int blocks = 4;
  static constexpr int blocks_per_range = label_count / columns;
  static constexpr cuda::std::size_t shared_bytes = sizeof(int64_t) * threads;

  COOP_DEVICE static void scan(const block_team<threads>& team, const partition_pass& pass, int range_index,
                               int first_column) {
    const listed_range range = pass.ranges.range(range_index);
    if (range.chunks <= partition_pass::few_chunks) return;
    auto* sums = reinterpret_cast<int64_t*>(hardware::dynamic_shared());
    const int column = first_column + (team.rank() % columns);
    const int length = ceil_div(range.chunks, stretches);
    const int begin = range.first_chunk + (team.rank() / columns * length);
    const int end = min_of(begin + length, range.first_chunk + range.chunks);

    int64_t sum = 0;
    for_batches(pass, column, begin, end, [&](int /*chunk*/, int64_t count) { sum += count; });
    sums[team.rank()] = sum;
    team.sync();
    sum = 0;
    for (int other = team.rank() % columns; other < team.rank(); other += columns) sum += sums[other];
    for_batches(pass, column, begin, end,
                [&](int chunk, int64_t count) { pass.count(chunk, column) = cuda::std::exchange(sum, sum + count); });
    if (team.rank() >= threads - columns) pass.total(range, column) = sum;
    team.sync();
  }

 private:
  /// Reads ahead, which no compiler dares among the writes.
  template <class Visit>
  COOP_DEVICE static void for_batches(const partition_pass& pass, int column, int begin, int end, Visit visit) {
    constexpr int batch = 16;
    COOP_NO_UNROLL
    for (; begin < end; begin += batch) {
      const strided_share<batch, 1> chunks{begin, end};
      const auto counts =
          make_items<batch>([&](int index) { return chunks.has(index) ? pass.count(begin + index, column) : 0; });
      chunks.for_each([&](int index, int chunk) { visit(chunk, counts[index]); });
    }
  }
};

template <class Architectures>
__global__ void __launch_bounds__(count_scanner::threads) scan_counts(partition_pass pass) {
  follow_chain();
  constexpr int parts = count_scanner::blocks_per_range;
  if (pass.ranges.longest() <= partition_pass::few_chunks * pass.ranges.chunk_items) return;
  for_block_share<count_scanner>(pass.ranges.range_count() * parts, [&](const auto& block, int index) {
    count_scanner::scan(block, pass, index / parts, index % parts * count_scanner::columns);
  });
}

}  // namespace coop::detail
