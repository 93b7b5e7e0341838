// The first kernel of a segmented sort. Each block bins some segments by the logarithm of their length (Green, Fox and
// others' logarithmic radix binning). It sorts the bins that fit a warp itself, so short segments are listed nowhere.
#pragma once

#include <coop/backends/device_sort/bucket_sink.cuh>
#include <coop/backends/hardware/faults.hpp>
#include <coop/backends/segmented_sort/lane_segments.cuh>
#include <coop/backends/segmented_sort/segment_at.cuh>
#include <coop/backends/steps/gather.cuh>
#include <coop/registry/families/segmented_sort.hpp>

namespace coop::detail {

/// Where the segments go that are too long for a warp.
struct segment_sink {
  int64_t extent;
  unsigned long long* listed_items;
  hardware::fault_report fault;
  int small_items;
  tile_list small_tiles;
  int cluster_items;
  tile_list cluster_tiles;
  bucket_sink others;

  /// Each lane hands on a segment, which may be empty.
  COOP_DEVICE void take(const whole_warp& warp, item_range items) const {
    // The lists have room only for segments that do not overlap.
    const auto count = static_cast<unsigned long long>(items.count);
    if (count != 0 && hardware::fetch_add(listed_items, count) + count > static_cast<unsigned long long>(extent)) {
      fault.send();
      items = {};
    }
    const bool is_small = items.count <= small_items;
    const bool is_for_cluster = items.count > others.tile_items && items.count <= cluster_items;
    small_tiles.append(warp, is_small ? items : item_range{}, small_items, place::input, tile_task::sort_to_output);
    cluster_tiles.append(warp, is_for_cluster ? items : item_range{}, cluster_items, place::input,
                         tile_task::sort_to_output);
    others.take(warp, is_small || is_for_cluster ? item_range{} : items, false);
  }
};

template <class Kind, class Policies, architecture Arch>
class segment_binner {
  static constexpr int items = Policies::on(Arch).items_per_lane;
  /// Bin `b` is for groups of `2^b` lanes.
  static constexpr int bins = 6;
  static constexpr int no_bin = bins;

 public:
  static constexpr int threads = 128;
  static constexpr int longest = warp_size * items;
  static constexpr int segments_per_thread = 4;
  static constexpr int most_segments = threads * segments_per_thread;

 private:
  using team = block_team<threads>;
  using warp_team = lanes_team<warp_size, threads>;
  static constexpr int warps = threads / warp_size;
  template <int Bin>
  using sorter = lane_sorter<Kind, 1 << Bin, items, threads, Arch>;
  static constexpr cuda::std::size_t warp_bytes = []<int... Bin>(cuda::std::integer_sequence<int, Bin...>) {
    cuda::std::size_t most = 0;
    ((most = max_of(most, sorter<Bin>::warp_bytes)), ...);
    return most;
  }(cuda::std::make_integer_sequence<int, bins>{});

  struct alignas(scratch_alignment) storage {
    short_segment segments[most_segments];
    int counts[bins];
    int starts[bins];
  };

 public:
  static constexpr cuda::std::size_t shared_bytes = sizeof(storage) + (warps * warp_bytes);

  /// Lists `count` rows from `first` on, which all belong in one bin.
  template <class Layout>
  COOP_DEVICE void list_rows(const Layout& layout, int64_t first, int count) const {
    if (block_.rank() < bins) {
      shared_.counts[block_.rank()] = block_.rank() == bin_of(layout.longest) ? count : 0;
      shared_.starts[block_.rank()] = 0;
    }
    for (int index = block_.rank(); index < count; index += threads) {
      shared_.segments[index] = short_segment::of({(first + index) * layout.stride, layout.longest});
    }
    block_.sync();
  }

  template <class Layout>
  COOP_DEVICE void list_segments(Layout& layout, int64_t first, int count, const segment_sink& sink) const {
    const strided_share<segments_per_thread, threads> share{block_.rank(), count};
    const auto ranges = make_items<segments_per_thread>([&](int index) {
      return share.has(index) ? range_of(layout, first + share.position(index), sink) : item_range{};
    });
    if (block_.rank() < bins) shared_.counts[block_.rank()] = 0;
    block_.sync();
    const auto places = make_items<segments_per_thread>([&](int index) { return draw(bin_of(ranges[index].count)); });
    block_.sync();
    if (block_.rank() < bins) {
      int start = 0;
      for (int bin = 0; bin < block_.rank(); ++bin) start += shared_.counts[bin];
      shared_.starts[block_.rank()] = start;
    }
    block_.sync();
    bool has_long = false;
    COOP_UNROLL
    for (int index = 0; index < segments_per_thread; ++index) {
      const int bin = bin_of(ranges[index].count);
      if (bin != no_bin) shared_.segments[shared_.starts[bin] + places[index]] = short_segment::of(ranges[index]);
      has_long = has_long || ranges[index].count > longest;
    }
    if (warp_.any(has_long)) {
      COOP_NO_UNROLL
      for (int index = 0; index < segments_per_thread; ++index) {
        const item_range own = item_at(ranges, index);
        sink.take(whole_warp{block_.thread}, own.count > longest ? own : item_range{});
      }
    }
    block_.sync();
  }

  /// The warps take turns through the bins, the longest first.
  template <int Bin = bins - 1>
  COOP_DEVICE void sort(const sort_places<Kind>& places, const typename Kind::order_type& order,
                        unsigned turns = 0) const {
    constexpr int step = sorter<Bin>::segments;
    const int count = shared_.counts[Bin];
    const unsigned own_warp = block_.thread / warp_size;
    COOP_NO_UNROLL
    for (int first = static_cast<int>((own_warp - turns) % warps) * step; warp_.any(first < count);
         first += warps * step) {
      sorter<Bin>{warp_team{hardware::known_only_now(block_.thread)}, shared_.segments + shared_.starts[Bin] + first,
                  count - first, hardware::dynamic_shared() + sizeof(storage) + (own_warp * warp_bytes)}
          .sort(places, order);
    }
    if constexpr (Bin > 0) sort<Bin - 1>(places, order, turns + ceil_div(count, step));
  }

 private:
  COOP_DEVICE static int bin_of(int64_t count) {
    if (count == 0 || count > longest) return no_bin;
    return cuda::std::bit_width((static_cast<unsigned>(count) - 1) / items);
  }

  template <class Layout>
  COOP_DEVICE static item_range range_of(const Layout& layout, int64_t index, const segment_sink& sink) {
    const item_range found = segment_at(layout, index, sink.extent);
    if (found.count >= 0) return found;
    sink.fault.send();
    return {};
  }

  /// A place in a bin. A warp's segments stay in their order, so that neighbours in memory stay neighbours.
  [[nodiscard]] COOP_DEVICE int draw(int bin) const {
    const hardware::lane_mask alike = hardware::lanes_alike(warp_.mask(), bin);
    const int before = hardware::count_ones(alike & lanes_below(warp_));
    const int first =
        before == 0 && bin != no_bin ? hardware::fetch_add(shared_.counts + bin, hardware::count_ones(alike)) : 0;
    return warp_.shuffle(first, hardware::lowest_one(alike)) + before;
  }

  team block_{hardware::thread_index().x};
  warp_team warp_{block_.thread};
  storage& shared_ = *reinterpret_cast<storage*>(hardware::dynamic_shared());
};

template <class Kind, class Policies>
using own_segment_binner = segment_binner<Kind, Policies, kernel_architecture<Kind>()>;

template <class Kind, class Policies, class Layout>
__global__ void __launch_bounds__((own_segment_binner<Kind, Policies>::threads))
    bin_segments(Layout layout, int block_segments, segment_sink sink, sort_places<Kind> places,
                 typename Kind::order_type order) {
  follow_chain();
  const own_segment_binner<Kind, Policies> binner;
  const int64_t first = int64_t{own_block()} * block_segments;
  const auto count = static_cast<int>(min_of<int64_t>(layout.count - first, block_segments));
  if (layout.is_rows) {
    binner.list_rows(layout, first, count);
  } else {
    binner.list_segments(layout, first, count, sink);
  }
  binner.sort(places, order);
}

}  // namespace coop::detail
