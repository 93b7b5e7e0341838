// The second half of a partition: each tile is put in the order of its labels on chip, and leaves in pieces. It is
// stable.
#pragma once

#include <coop/backends/device_sort/count.cuh>
#include <coop/backends/steps/digit_table.cuh>
#include <coop/backends/steps/draw_rank.cuh>

namespace coop::detail {

template <class Kind, bool StoresLabels, architecture Arch>
class chunk_scatterer : public partition_shape<typename Kind::policies, Arch> {
  using shape = partition_shape<typename Kind::policies, Arch>;
  using team = typename shape::team;
  using warp = lanes_team<warp_size, shape::threads>;
  using key = typename Kind::key_type;
  using value = typename Kind::value_type;
  using source = typename sort_places<Kind>::source;
  using target = typename sort_places<Kind>::target;
  static constexpr int items = shape::items;

  /// Each warp has a column. The last one counts nothing, so that after the scan it keeps each label's end.
  static constexpr int columns = ((shape::threads / warp_size) + 1) | 1;
  using table = digit_table<team, label_count, columns>;

  struct storage {
    pack<cuda::std::byte, table::bytes> counters;
    pack<key, 1> keys[shape::size];
    pack<value, 1> values[Kind::has_values ? shape::size : 1];
    int64_t nexts[label_count];   ///< Where each label's next item goes.
    int64_t shifts[label_count];  ///< From a label's positions in the tile to those in the target.
    label_byte labels[StoresLabels ? shape::size : 1];
  };

 public:
  static constexpr cuda::std::size_t shared_bytes = sizeof(storage);

  /// Where the first item of this thread's label in the chunk goes. The first chunk hands on the range's buckets.
  template <class Divider>
  COOP_DEVICE static int64_t find_start(const team& block, const partition_pass& pass, const range_chunk& chunk,
                                        const Divider& divider) {
    const listed_range& range = chunk.range;
    const int bucket = block.rank();
    int64_t before = 0;
    int64_t total = 0;
    if (bucket < label_count && range.chunks > partition_pass::few_chunks) {
      before = pass.count(range.first_chunk + chunk.index, bucket);
      total = pass.total(range, bucket);
    } else if (bucket < label_count && pass.counts != nullptr) {
      COOP_UNROLL
      for (int other = 0; other < partition_pass::few_chunks; ++other) {
        const int64_t count = other < range.chunks ? pass.count(range.first_chunk + other, bucket) : 0;
        before += other < chunk.index ? count : 0;
        total += count;
      }
    }
    static_assert(team_scan_bytes<team, int64_t, false>() <= shared_bytes);
    // The chunk before may still be leaving.
    block.sync();
    const int64_t begin =
        range.items.begin + team_scan<scan_traits{}>(block, total, builtin_operator<operation::sum, int64_t>{},
                                                     no_seed{}, team::size, hardware::dynamic_shared())
                                .value;
    block.sync();
    if (chunk.index == 0 && bucket < label_count) divider.hand_on(chunk.range_index, bucket, {begin, total});
    return begin + before;
  }

  /// A range of one tile needs no counts, and then `is_whole`.
  template <class Labeller>
  COOP_DEVICE static void scatter(const team& block, const item_range& chunk, int64_t range_begin, int64_t start,
                                  bool is_whole, const source& from, const target& to, const Labeller& labeller) {
    auto& shared = *reinterpret_cast<storage*>(hardware::dynamic_shared());
    const table counters{block, shared.counters.parts};
    const unsigned column = block.thread / warp_size;
    counters.clear();
    if (block.rank() < label_count) shared.nexts[block.rank()] = start;

    shape::for_tiles(block, chunk, [&](int done, const typename shape::rows& rows) {
      const int64_t begin = chunk.begin + done;
      const auto keys = rows.template load<shape::hint>(from.keys + begin);
      const auto labels = labels_of(rows, begin, keys, labeller);
      prefetch_after<Labeller>(block, from, labeller, begin, static_cast<int>(chunk.count) - done);
      block.sync();
      COOP_UNROLL
      for (int row = 0; row < items; ++row) hardware::fetch_add(&counters.at(labels[row], column), 1U);
      counters.template scan<Arch>();

      if (block.rank() < label_count) {
        const word first = block.rank() == 0 ? 0 : counters.at(block.rank() - 1, columns - 1);
        int64_t& next = shared.nexts[block.rank()];
        shared.shifts[block.rank()] = is_whole ? begin : next - first;
        next += counters.at(block.rank(), columns - 1) - first;
      }
      const auto values = rows.template load_values<shape::hint>(from.values, begin, begin - range_begin);
      const row_ranker<label_bits, Arch, warp> ranker{warp{block.thread}};
      const auto ranks = make_items<items>([&](int row) {
        const int rank = ranker.draw(counters.at(labels[row], column), labels[row], row + 1 == items);
        shared.keys[rank] = {{keys[row]}};
        if constexpr (Labeller::is_costly) shared.labels[rank] = static_cast<label_byte>(labels[row]);
        return rank;
      });
      if constexpr (Kind::has_values) {
        COOP_UNROLL
        for (int row = 0; row < items; ++row) shared.values[ranks[row]] = {{values[row]}};
      }
      block.sync();
      counters.clear();
      write_out(shared, {block.rank(), rows.valid}, to, labeller);
    });
  }

 private:
  using striped = strided_share<items, shape::threads>;

  /// The places that a partial tile leaves empty get the last label, and so stay at its end.
  template <class Labeller>
  COOP_DEVICE static thread_data<word, items> labels_of(const typename shape::rows& rows, int64_t begin,
                                                        const thread_data<key, items>& keys, const Labeller& labeller) {
    thread_data<word, items> labels;
    if constexpr (Labeller::is_costly) {
      labels = rows.template load<shape::hint, label_byte, word>(labeller.labels + begin);
    } else {
      labels = make_items<items>([&](int row) { return labeller(keys[row]); });
    }
    if (rows.has_all()) return labels;
    return make_items<items>([&](int row) { return rows.has(row) ? labels[row] : word{label_count - 1}; });
  }

  /// This tile's values, and the next one's keys.
  template <class Labeller>
  COOP_DEVICE static void prefetch_after(const team& block, const source& from, const Labeller& labeller, int64_t begin,
                                         int left) {
    if (Kind::has_values && from.values != nullptr) prefetch<shape::size>(block, from.values + begin, left);
    if (left <= shape::size) return;
    prefetch<shape::size>(block, from.keys + begin + shape::size, left - shape::size);
    if constexpr (Labeller::is_costly) {
      prefetch<shape::size>(block, labeller.labels + begin + shape::size, left - shape::size);
    }
  }

  template <class Labeller>
  COOP_DEVICE static void write_out(const storage& shared, const striped& share, const target& to,
                                    const Labeller& labeller) {
    const auto write = [&](int offset) {
      const int position = share.own + offset;
      const key item = pack<key, 1>{shared.keys[position]}[0];
      int64_t shift = share.own;
      if constexpr (Labeller::is_costly) {
        shift += shared.shifts[shared.labels[position]];
      } else {
        shift += shared.shifts[labeller(item)];
      }
      (wide_pointer<key>{to.keys} + shift)[offset] = item;
      if constexpr (Kind::has_values)
        (wide_pointer<value>{to.values} + shift)[offset] = pack<value, 1>{shared.values[position]}[0];
    };
    if (share.has_all()) {
      COOP_UNROLL
      for (int index = 0; index < items; ++index) write(index * shape::threads);
    } else {
      COOP_NO_UNROLL
      for (int index = 0; share.has(index); ++index) write(index * shape::threads);
    }
  }
};

template <class Kind, class Divider>
using own_chunk_scatterer = chunk_scatterer<Kind, Divider::stores_labels, kernel_architecture<Kind>()>;

template <class Kind, class Divider>
__global__ void __launch_bounds__((own_chunk_scatterer<Kind, Divider>::threads),
                                  (own_chunk_scatterer<Kind, Divider>::blocks))
    scatter_chunks(partition_pass pass, typename sort_places<Kind>::source from, typename sort_places<Kind>::target to,
                   Divider divider) {
  using scatterer = own_chunk_scatterer<Kind, Divider>;
  follow_chain();
  for_block_share<scatterer>(pass.ranges.chunk_count(), [&](const auto& block, int index) {
    const range_chunk chunk = pass.ranges.chunk(index);
    const int64_t start = scatterer::find_start(block, pass, chunk, divider);
    divider.with_labeller(chunk, [&](const auto& labeller) {
      scatterer::scatter(block, chunk.items, chunk.range.items.begin, start, pass.counts == nullptr, from, to,
                         labeller);
    });
  });
}

}  // namespace coop::detail
