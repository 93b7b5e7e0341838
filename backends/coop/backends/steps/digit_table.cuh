// Counting digits in shared memory, for ranks and for selections.
#pragma once

#include <cuda/std/bit>

#include <coop/backends/steps/team_scan.cuh>

namespace coop::detail {

/// Teams of a fixed size that start at a multiple of their first run of lanes.
inline constexpr team_kind regular_teams = team_kind::lanes | team_kind::warps | team_kind::block;

/// One counter for each digit, in each of `Rows` rows. In a scan, a digit's earlier rows come before its later ones.
template <kernel_team Team, int Radix, int Rows = 1>
class digit_table {
  /// One row is scanned by the first lanes alone, which saves the barriers of a scan across warps.
  static constexpr int first_lanes = static_cast<int>(cuda::std::bit_floor(unsigned{min_of(Team::size, warp_size)}));
  using scanning_team = cuda::std::conditional_t<Rows == 1, lanes_team<first_lanes, Team::block_size>, Team>;
  static constexpr int span = static_cast<int>(cuda::std::bit_ceil(unsigned{ceil_div(Radix, scanning_team::size)}));
  using counters = pack<word, span>;
  static constexpr cuda::std::size_t table_bytes = aligned_for_scratch(sizeof(word) * Radix * Rows);

 public:
  static constexpr cuda::std::size_t bytes = table_bytes + count_before_bytes<scanning_team>;

  COOP_DEVICE digit_table(const Team& team, cuda::std::byte* scratch) : team_{team}, scratch_{scratch} {}

  [[nodiscard]] COOP_DEVICE word* row(int index = 0) const {
    return reinterpret_cast<word*>(scratch_) + (index * Radix);
  }

  /// `part`, which may be the whole team, clears one row.
  template <kernel_team Part>
  COOP_DEVICE void clear(const Part& part, int index = 0) const {
    COOP_UNROLL
    for (int first = 0; first < Radix; first += Part::size) {
      if (first + Part::size <= Radix || first + part.rank() < Radix) row(index)[first + part.rank()] = 0;
    }
  }

  /// Replaces each counter with the sum of those before it or, if `Clears`, with 0. For each digit, one member calls
  /// `visit(digit, first, end)` with the sums before and after it. The team syncs before and after.
  template <bool Clears = false, class Visit>
  COOP_DEVICE void scan(Visit visit) const {
    team_.sync();
    if constexpr (Rows > 1) {
      scan_by<Clears>(team_, visit);
    } else if (Team::size == first_lanes || team_.rank() < first_lanes) {
      scan_by<Clears>(scanning_team{team_.thread}, visit);
    }
    team_.sync();
  }

 private:
  template <bool Clears, class Visit>
  COOP_DEVICE void scan_by(const scanning_team& scanners, Visit visit) const {
    const int first_digit = scanners.rank() * span;
    const bool has_digits = scanning_team::size * span == Radix || first_digit < Radix;
    const auto own_in = [&](int index) -> counters& { return *reinterpret_cast<counters*>(row(index) + first_digit); };
    auto own = make_items<Rows>([&](int index) { return has_digits ? own_in(index) : counters{}; });
    word sum = 0;
    COOP_UNROLL
    for (int cell = 0; cell < span * Rows; ++cell) sum += own[cell % Rows][cell / Rows];

    word before = count_before(scanners, sum, scratch_ + table_bytes).value;
    if (!has_digits) return;
    COOP_UNROLL
    for (int digit = 0; digit < span; ++digit) {
      const word first = before;
      COOP_UNROLL
      for (int index = 0; index < Rows; ++index) before += cuda::std::exchange(own[index][digit], Clears ? 0 : before);
      visit(first_digit + digit, static_cast<int>(first), static_cast<int>(before));
    }
    COOP_UNROLL
    for (int index = 0; index < Rows; ++index) own_in(index) = own[index];
  }

  Team team_;
  cuda::std::byte* scratch_;
};

/// The lanes whose digit equals this one's. A vote for each bit is faster than the instruction for this, which takes
/// a turn for each different digit.
template <int Bits, team_in_warp Team>
COOP_DEVICE hardware::lane_mask lanes_with_digit(const Team& lanes, int digit) {
  hardware::lane_mask alike = lanes.mask();
  COOP_UNROLL
  for (int bit = 0; bit < Bits; ++bit) alike &= hardware::lanes_agreeing(lanes.mask(), digit, 1U << bit);
  return alike;
}

template <kernel_team Team>
COOP_DEVICE hardware::lane_mask lanes_below(const Team& team) {
  return (1U << (team.thread % warp_size)) - 1;
}

}  // namespace coop::detail
