// Sorting a tile of words that are spread about evenly: count them into bins of one or two, move them there, and sort
// short windows of the result. Its price is in proportion to the words that there are.
#pragma once

#include <coop/backends/device_sort/arrays.cuh>
#include <coop/backends/merge_sort/exchanger.cuh>
#include <coop/backends/steps/count_before.cuh>

namespace coop::detail {

/// A thread's positions in a tile of `count` items. They come in groups, in which a warp has a few rows in a row, so
/// that all warps share a short tile, and skip the groups beyond it.
template <int Threads, int Items>
struct grouped_share {
  static constexpr int rows = 4;
  using group = strided_share<rows, warp_size>;

  unsigned thread;
  int count;

  /// Calls `visit(first_index, group)`. What that sets must be initialised, or ptxas keeps it alive from the start.
  template <class Visit>
  COOP_DEVICE void for_groups(Visit visit) const {
    const auto own = static_cast<int>((thread / warp_size * warp_size * rows) + (thread % warp_size));
    COOP_UNROLL
    for (int first = 0; first < Items; first += rows) {
      if (own + (first * Threads) < count) visit(first, group{own + (first * Threads), count});
    }
  }

  /// Calls `visit(index, position)`. Within the last group, some positions may be beyond the count.
  template <class Visit>
  COOP_DEVICE void for_each(Visit visit) const {
    for_groups([&](int first, const group& own) {
      COOP_UNROLL
      for (int row = 0; row < rows; ++row) visit(first + row, own.position(row));
    });
  }
};

template <int Threads, int Items, architecture Arch>
class word_binner {
  using team = block_team<Threads>;
  using vector = pack<word, 4>;
  static constexpr int window = 16;
  static constexpr int half = window / 2;
  /// Each scanning thread's bins. An odd number of vectors keeps those threads in different banks.
  static constexpr int scanned_bins = Items > 20 ? 20 : 12;
  static constexpr int most_scanners = min_of(ceil_div(Threads * Items, window* warp_size) * warp_size, Threads);
  static constexpr int most_rounds = 8;

 public:
  using tile = padded_tile<word, team, Items, warp_size, 4>;
  static constexpr int row_cells = warp_size + 4;

 private:
  /// Each lane has a last bin for what it holds in vain.
  static constexpr int spare_bins = most_scanners * scanned_bins;
  static constexpr cuda::std::size_t tile_start = sizeof(word) * (spare_bins + warp_size);
  static constexpr cuda::std::size_t tile_end = tile_start + tile::bytes(2 * warp_size);

 public:
  static constexpr cuda::std::size_t bytes = tile_end + count_before_bytes<team>;

  COOP_DEVICE word_binner(const grouped_share<Threads, Items>& share, cuda::std::byte* scratch)
      : share_{share}, block_{share.thread}, scratch_{scratch} {}

  /// The block must sync between this and `sort`.
  COOP_DEVICE void clear() const {
    if (block_.rank() >= scanners_) return;
    COOP_UNROLL
    for (int index = 0; index < scanned_bins / 4; ++index) own_bins()[index] = {};
  }

  /// Others may use the tile's scratch until `sort`.
  [[nodiscard]] COOP_DEVICE cuda::std::byte* tile_scratch() const { return scratch_ + tile_start; }
  [[nodiscard]] COOP_DEVICE tile sorted() const { return {block_, tile_scratch()}; }

  /// Sorts words from `least` to `span` above that, or gives up and returns false where too many crowd together. Words
  /// that `MayRepeat` can crowd a bin and still be in order.
  template <bool MayRepeat>
  [[nodiscard]] COOP_DEVICE bool sort(const thread_data<word, Items>& data, word least, word span) const {
    const int unused_bits = hardware::leading_zeros(span | 1U);
    const word stretch = word{1} << unused_bits;
    word offset = 0U - (least * stretch);
    const word scale =
        (static_cast<word>(scanners_ * scanned_bins) << 16U) / ((span << unused_bits >> 16U | 0x8000U) + 1);
    const auto draw = [&](int index, int position) {
      const word bin = hardware::multiply_high(hardware::multiply_add(data[index], stretch, offset), scale);
      const word spare = spare_bins + (block_.thread % warp_size);
      return hardware::fetch_add(reinterpret_cast<word*>(scratch_) + (position < share_.count ? bin : spare), 1U);
    };
    share_.for_each([&](int index, int position) { draw(index, position); });
    block_.sync();
    const word fullest = scan();
    const bool is_crowded = block_.any(fullest > half + 1);
    const bool is_hopeless = is_crowded && block_.any(fullest > half * (most_rounds - 1));
    if (!MayRepeat && is_hopeless) return false;

    // Finding each bin again is cheaper than holding it.
    offset = hardware::known_only_now(offset);
    share_.for_groups([&](int first, const auto& own) {
      const auto places = make_items<grouped_share<Threads, Items>::rows>(
          [&](int row) { return draw(first + row, own.position(row)); });
      own.for_each(
          [&](int row, int /*position*/) { sorted().write(static_cast<int>(places[row]), data[first + row]); });
    });
    if (block_.rank() < warp_size) sorted().write(share_.count + block_.rank(), ~word{0});
    block_.sync();
    return sort_windows(is_crowded, is_hopeless ? 1 : most_rounds);
  }

 private:
  [[nodiscard]] COOP_DEVICE vector* own_bins() const {
    return reinterpret_cast<vector*>(scratch_) + (block_.rank() * (scanned_bins / 4));
  }

  /// Replaces each bin's count with its first position, and returns the greatest of this thread's counts.
  [[nodiscard]] COOP_DEVICE word scan() const {
    const bool scans = block_.rank() < scanners_;
    thread_data<vector, scanned_bins / 4> own{};
    word sum = 0;
    word fullest = 0;
    if (scans) {
      own = make_items<scanned_bins / 4>([&](int index) { return own_bins()[index]; });
      COOP_UNROLL
      for (int bin = 0; bin < scanned_bins; ++bin) {
        sum += own[bin / 4][bin % 4];
        fullest = max_of(fullest, own[bin / 4][bin % 4]);
      }
    }
    word before = count_before<Arch>(block_, sum, scratch_ + tile_end).value;
    if (scans) {
      COOP_UNROLL
      for (int bin = 0; bin < scanned_bins; ++bin) before += cuda::std::exchange(own[bin / 4][bin % 4], before);
      COOP_UNROLL
      for (int index = 0; index < scanned_bins / 4; ++index) own_bins()[index] = own[index];
    }
    return fullest;
  }

  /// Windows that overlap by half take turns. Two rounds sort any bin of up to one more than half a window.
  [[nodiscard]] COOP_DEVICE bool sort_windows(bool is_crowded, int last_round) const {
    for_windows(0, [&](int first) { sort_window<sorting_network>(first); });
    block_.sync();
    COOP_NO_UNROLL
    for (int round = 1;; ++round) {
      const int offset = round % 2 * half;
      for_windows(offset, [&](int first) { sort_window<interleaved_network>(first); });
      block_.sync();
      if (!is_crowded) return true;
      bool is_inverted = false;
      for_windows(offset,
                  [&](int first) { is_inverted |= first > 0 && sorted().read(first) < sorted().read(first - 1); });
      if (!block_.any(is_inverted)) return true;
      if (round == last_round) return false;
    }
  }

  template <class Visit>
  COOP_DEVICE void for_windows(int offset, Visit visit) const {
    COOP_NO_UNROLL
    for (int first = (block_.rank() * window) + offset; first < share_.count; first += Threads * window) {
      visit(first);
      if constexpr (Items <= window) break;
    }
  }

  /// The first half goes on the even wires.
  template <class Network>
  COOP_DEVICE void sort_window(int first) const {
    vector* halves[] = {&sorted().template vector_at<4>(first / 4, 0),
                        &sorted().template vector_at<4>((first + half) / 4, 0)};
    const auto given = make_items<window / 4>([&](int index) { return halves[index / 2][index % 2]; });
    auto wires =
        make_items<window>([&](int wire) { return words<1>{{given[(wire % 2 * 2) + (wire / half)][wire / 2 % 4]}}; });
    exchanger<Arch, word_less>{{}}.template run<Network>(wires);
    COOP_UNROLL
    for (int index = 0; index < window / 4; ++index) {
      halves[index / 2][index % 2] = {
          {wires[4 * index][0], wires[(4 * index) + 1][0], wires[(4 * index) + 2][0], wires[(4 * index) + 3][0]}};
    }
  }

  grouped_share<Threads, Items> share_;
  team block_;
  cuda::std::byte* scratch_;
  int scanners_ = min_of(ceil_div(share_.count, window* warp_size) * warp_size, +most_scanners);
};

}  // namespace coop::detail
