// Merging the sorted chunks of every range of a list, several runs a pass. It is stable.
//
// How many passes that takes is known only on the GPU, and is mostly none, so all are one kernel. Its blocks take steps
// by ticket, and wait only for earlier tickets, whose blocks are therefore running.
#pragma once

#include <coop/backends/device_sort/cuts.cuh>
#include <coop/backends/device_sort/sort_tiles.cuh>
#include <coop/backends/merge_sort/merge_path.cuh>

namespace coop::detail {

template <class Kind, architecture Arch>
class run_merger : public tile_shape<typename Kind::policies, Arch> {
  using shape = tile_shape<typename Kind::policies, Arch>;
  using team = typename shape::team;
  using key = typename Kind::key_type;
  using order_type = typename Kind::order_type;
  static constexpr int items = shape::items;
  static constexpr int ways = shape::policy.merge_ways;
  using merger = tile_merger<team, key, items>;
  using origin_tile = shared_tile<cuda::std::uint16_t, team, items>;

  /// Where a chunk's pieces lie in the tile. Each pair of them starts with a thread of its own.
  struct alignas(scratch_alignment) tile_layout {
    int64_t shifts[ways];  ///< From a piece's positions in the tile to those in memory.
    int starts[ways];
    int before[ways + 1];  ///< The items of the earlier pieces.
    unsigned long long ticket;
  };

 public:
  /// It leaves room for the gaps between pairs of pieces.
  static constexpr int run_items = shape::size - (((ways / 2) - 1) * items);
  static constexpr cuda::std::size_t shared_bytes =
      sizeof(tile_layout) + merger::scratch_bytes + (Kind::has_values ? origin_tile::bytes() : 0);
  static constexpr int blocks = shape::blocks_for(128, shared_bytes);

  COOP_DEVICE run_merger(const merge_work& work, const sort_places<Kind>& places, const order_type& order)
      : work_{work}, places_{places}, order_{order} {}

  COOP_DEVICE void run() const {
    const int chunks = work_.runs.chunk_count();
    if (chunks == 0) return;
    // Each pass cuts all chunks, checks them, and merges them. In the first two, a step is one chunk for each thread.
    const int batches = ceil_div(chunks, shape::threads);
    const int64_t pass_steps = (2 * batches) + int64_t{chunks};
    const int passes = merge_passes(work_.runs.longest(), run_items, ways);
    COOP_NO_UNROLL
    while (true) {
      if (block_.rank() == 0) layout_.ticket = hardware::fetch_add(work_.steps, 1ULL);
      block_.sync();
      const auto ticket = static_cast<int64_t>(layout_.ticket);
      const auto pass = static_cast<int>(ticket / pass_steps);
      if (pass >= passes) return;
      const auto step = static_cast<int>(ticket - (pass * pass_steps));
      const int phase = step < batches ? 0 : step < 2 * batches ? 1 : 2;
      const int index = step - (phase * batches);
      await_steps(ticket - index);
      if (phase == 2) {
        merge({work_, index, pass});
      } else if (const int own = (index * shape::threads) + block_.rank(); own < chunks) {
        cut_or_check({work_, own, pass}, phase == 0, pass);
      }
      block_.sync();
      if (block_.rank() == 0) {
        hardware::fence();
        hardware::fetch_add(work_.steps + 1, 1ULL);
      }
    }
  }

 private:
  COOP_DEVICE void await_steps(unsigned long long count) const {
    if (block_.rank() == 0) {
      hardware::wait_until([&] { return hardware::load_atomically(work_.steps + 1) >= count; });
      hardware::fence();
    }
    block_.sync();
  }

  COOP_DEVICE void cut_or_check(const merged_chunk<ways>& own, bool cuts, int pass) const {
    if (own.passes_left <= 0) return;
    bool& inconsistent = work_.inconsistent[own.chunk.range_index];
    if (cuts) {
      if (pass == 0 && own.chunk.index == 0) inconsistent = false;
      own.cut(places_.from(own.from()).keys, order_);
    } else {
      for (int way = 0; way < ways; ++way) {
        if (own.piece(way).count < 0) inconsistent = true;
      }
    }
  }

  /// An inconsistent range is only copied, and so loses nothing.
  COOP_DEVICE void lay_out(const merged_chunk<ways>& own) const {
    const bool copies = work_.inconsistent[own.chunk.range_index];
    const auto pieces = make_items<ways>([&](int way) {
      return !copies ? own.piece(way) : item_range{own.chunk.items.begin, way == 0 ? own.chunk.items.count : 0};
    });
    int start = 0;
    layout_.before[0] = 0;
    COOP_UNROLL
    for (int way = 0; way < ways; ++way) {
      if (way % 2 == 0) start = ceil_div(start, +items) * items;
      layout_.shifts[way] = pieces[way].begin - start;
      layout_.starts[way] = start;
      layout_.before[way + 1] = layout_.before[way] + static_cast<int>(pieces[way].count);
      start += static_cast<int>(pieces[way].count);
    }
  }

  /// The first of the `width` pieces among which `position` lies.
  [[nodiscard]] COOP_DEVICE int piece_at(int position, int width = 1) const {
    int piece = 0;
    COOP_UNROLL
    for (int way = 1; way < ways; ++way)
      piece = (way & (width - 1)) == 0 && layout_.starts[way] <= position ? way : piece;
    return piece;
  }

  /// The runs that the `2 * width` pieces from `first` on have become.
  [[nodiscard]] COOP_DEVICE run_pair<int> runs_from(int first, int width) const {
    const int shift = layout_.starts[first] - layout_.before[first];
    return {layout_.starts[first], shift + layout_.before[first + width], shift + layout_.before[first + (2 * width)]};
  }

  COOP_DEVICE void merge(const merged_chunk<ways>& own) const {
    if (own.passes_left <= 0) return;
    if (block_.rank() == 0) lay_out(own);
    block_.sync();
    const auto from = places_.from(own.from());
    const auto to = places_.to(place_after(own.from()));
    const merger pairs{block_, scratch_};
    const origin_tile origins{block_, scratch_ + merger::scratch_bytes};

    const typename shape::striped whole{block_.rank(), shape::size};
    auto keys = make_items<items>([&](int index) -> key {
      const int position = whole.position(index);
      const int piece = piece_at(position);
      const bool is_valid = position - layout_.starts[piece] < layout_.before[piece + 1] - layout_.before[piece];
      return is_valid ? wide_pointer<const key, shape::hint>{from.keys}[layout_.shifts[piece] + position]
                      : zeroed<key>();
    });
    whole.for_each([&](int index, int position) { pairs.tile().write(position, keys[index]); });
    merge_pieces(pairs, origins, keys);

    const typename shape::striped share{block_.rank(), static_cast<int>(own.chunk.items.count)};
    share.store(to.keys + own.chunk.items.begin,
                make_items<items>([&](int index) { return pairs.tile().read(share.position(index)); }));
    if constexpr (Kind::has_values) {
      using value = typename Kind::value_type;
      share.store(
          to.values + own.chunk.items.begin, make_items<items>([&](int index) -> value {
            const int origin = origins.read(share.has(index) ? share.position(index) : 0);
            return wide_pointer<const value, shape::hint>{from.values}[layout_.shifts[piece_at(origin)] + origin];
          }));
    }
  }

  /// Merges pairs until one run is left, and notes where in the tile each of its items first lay.
  COOP_DEVICE void merge_pieces(const merger& pairs, const origin_tile& origins, thread_data<key, items>& keys) const {
    const int own = block_.rank() * items;
    COOP_NO_UNROLL
    for (int width = 1; width == 1 || layout_.before[width] < layout_.before[ways]; width *= 2) {
      const int first = piece_at(own, 2 * width);
      const run_pair<int> runs = runs_from(first, width);
      [[maybe_unused]] auto sources = pairs.template merge<Arch>(runs, order_, keys);
      const strided_share<items, 1> share{own, runs.end};
      if (Kind::has_values && width > 1) {
        share.for_each([&](int index, int /*position*/) { sources[index] = origins.read(sources[index]); });
        block_.sync();
      }
      // The right run of the next pair closes up to the left one.
      const int gap = (first & (2 * width)) == 0 ? 0 : runs.begin - runs_from(first - (2 * width), width).end;
      share.for_each([&](int index, int position) {
        pairs.tile().write(position - gap, keys[index]);
        if constexpr (Kind::has_values) origins.write(position - gap, static_cast<cuda::std::uint16_t>(sources[index]));
      });
    }
    block_.sync();
  }

  const merge_work& work_;
  const sort_places<Kind>& places_;
  const order_type& order_;
  team block_{hardware::thread_index().x};
  tile_layout& layout_ = *reinterpret_cast<tile_layout*>(hardware::dynamic_shared());
  cuda::std::byte* scratch_ = hardware::dynamic_shared() + sizeof(tile_layout);
};

template <class Kind>
using own_run_merger = run_merger<Kind, kernel_architecture<Kind>()>;

template <class Kind>
__global__ void __launch_bounds__(own_run_merger<Kind>::threads, own_run_merger<Kind>::blocks)
    merge_ranges(merge_work work, sort_places<Kind> places, typename Kind::order_type order) {
  follow_chain();
  own_run_merger<Kind>{work, places, order}.run();
}

}  // namespace coop::detail
