// Counting digits in shared memory, for ranks and for selections.
#pragma once

#include <cuda/std/bit>

#include <coop/backends/steps/count_before.cuh>

namespace coop::detail {

/// Teams of a fixed size that start at a multiple of their first run of lanes.
inline constexpr team_kind regular_teams = team_kind::lanes | team_kind::warps | team_kind::block;

/// `Columns` counters for each digit, scanned digit by digit.
///
/// If `Paired`, a word holds two 16-bit counters, and of each 32 words, the low halves are scanned before the high.
/// Two warps can then share a run of words, and no two lanes of one meet in a bank.
template <kernel_team Team, int Radix, int Columns = 1, bool Paired = false>
class digit_table {
  static constexpr int cells = Radix * Columns;

  /// A small table is scanned by the first lanes alone, which saves a barrier.
  static constexpr int first_lanes = static_cast<int>(cuda::std::bit_floor(unsigned{min_of(Team::size, warp_size)}));
  using scanning_team =
      cuda::std::conditional_t<cells <= 9 * warp_size, lanes_team<first_lanes, Team::block_size>, Team>;

  /// Each scanner takes a share of the cells. An odd share puts scanners in different banks, as an odd number of
  /// columns does digits.
  static constexpr unsigned least_share = ceil_div(cells, scanning_team::size);
  static constexpr bool is_odd = Columns % 2 == 1 && Columns > 1;
  static constexpr int share = static_cast<int>(is_odd ? least_share | 1U : cuda::std::bit_ceil(least_share));

  /// Any other share is cut into vectors, which lie in planes: first every scanner's first, and so on. The gap after a
  /// plane leaves 32 neighbouring columns in different banks.
  static constexpr int width = is_odd || Columns == 1 ? share : min_of(share, 4);
  static constexpr int planes = share / width;
  static constexpr int gap = max_of(warp_size / planes, 4);
  static constexpr int plane_words = (scanning_team::size * width) + gap;
  static constexpr cuda::std::size_t table_bytes = aligned_for_scratch(sizeof(word) * ((planes * plane_words) - gap));
  using vector = pack<word, width>;

 public:
  static constexpr cuda::std::size_t bytes = table_bytes + count_before_bytes<scanning_team>;

  COOP_DEVICE digit_table(const Team& team, cuda::std::byte* scratch) : team_{team}, scratch_{scratch} {}

  [[nodiscard]] COOP_DEVICE word& at(unsigned digit, unsigned column = 0) const {
    if constexpr (Columns % share == 0 || planes == 1) {
      // Compilers would regroup this sum into three instructions for each digit, where one will do.
      const word offset = hardware::multiply_add(digit, sizeof(word) * slot(Columns), 0);
      return *reinterpret_cast<word*>(scratch_ + (sizeof(word) * slot(column)) + offset);
    } else {
      return words()[slot((digit * Columns) + column)];
    }
  }

  COOP_DEVICE void clear() const {
    constexpr int vectors = table_bytes / sizeof(words_vector);
    auto* own = reinterpret_cast<words_vector*>(scratch_) + team_.rank();
    COOP_UNROLL
    for (int first = 0; first < vectors; first += Team::size) {
      if (first + Team::size <= vectors || team_.rank() < vectors - first) own[first] = {};
    }
  }

  /// Replaces each counter with the sum of those before it. The team syncs before and after.
  template <architecture Arch>
  COOP_DEVICE void scan() const {
    for_each_cell<Arch>([](int /*cell*/, word first, word /*end*/) { return first; });
  }

  /// Replaces each counter with `replace(cell, first, end)`, of the sums before and after it.
  template <architecture Arch, class Replace>
  COOP_DEVICE void for_each_cell(Replace replace) const {
    team_.sync();
    if constexpr (cuda::std::is_same_v<scanning_team, Team>) {
      scan_by<Arch>(team_, replace);
    } else if (is_among_first<first_lanes>(team_)) {
      scan_by<Arch>(scanning_team{team_.thread}, replace);
    }
    team_.sync();
  }

 private:
  using words_vector = pack<word, scratch_alignment / sizeof(word)>;

  [[nodiscard]] COOP_DEVICE word* words() const { return reinterpret_cast<word*>(scratch_); }

  COOP_DEVICE static unsigned slot(unsigned cell) {
    if constexpr (planes == 1) return cell;
    return (cell % share / width * plane_words) + (cell / share * width) + (cell % width);
  }

  template <architecture Arch, class Replace>
  COOP_DEVICE void scan_by(const scanning_team& scanners, Replace replace) const {
    const auto own_in = [&](int plane) -> vector& {
      return reinterpret_cast<vector*>(words() + (plane * plane_words))[scanners.rank()];
    };
    auto own = make_items<planes>([&](int plane) { return own_in(plane); });
    word sum = 0;
    COOP_UNROLL
    for (int index = 0; index < share; ++index) sum += own[index / width][index % width];

    word before = count_before<Arch>(scanners, sum, scratch_ + table_bytes).value;
    if constexpr (Paired) {
      // Low halves also follow the high ones of earlier runs, and high halves the low ones up to their own run's end.
      const auto run = lanes_of<warp_size / share>(scanners);
      const auto warp = lanes_of<warp_size>(scanners);
      const int first_lane = warp.rank() - run.rank();
      before +=
          (warp.shuffle(before, first_lane) >> 16U) + (warp.shuffle(before + sum, first_lane + run.size - 1) << 16U);
    }
    COOP_UNROLL
    for (int index = 0; index < share; ++index) {
      word& counter = own[index / width][index % width];
      const word first = cuda::std::exchange(before, before + counter);
      counter = replace((scanners.rank() * share) + index, first, before);
    }
    COOP_UNROLL
    for (int plane = 0; plane < planes; ++plane) own_in(plane) = own[plane];
  }

  Team team_;
  cuda::std::byte* scratch_;
};

}  // namespace coop::detail
