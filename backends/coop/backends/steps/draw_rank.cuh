// Ranking a row of 32 neighbouring items, stably, from their warp's counters.
#pragma once

#include <coop/backends/teams.cuh>

namespace coop::detail {

template <int DigitBits, architecture Arch, team_in_warp Warp>
class row_ranker {
 public:
  COOP_DEVICE explicit row_ranker(const Warp& warp) : warp_{warp} {}

  /// The rank of this lane's item. `counter` is the one for its digit, and moves past the row unless that `is_last`.
  [[nodiscard]] COOP_DEVICE int draw(word& counter, word digit, bool is_last) const {
    const word first = counter;
    // Nothing here waits for a result, and the hardware adds up equal digits in one turn.
    if (!is_last) {
      warp_.sync();
      hardware::fetch_add(&counter, 1U);
      warp_.sync();
    }
    return static_cast<int>(first) + hardware::count_ones(lanes_below_with(digit));
  }

 private:
  /// A vote for each bit is faster than the instruction for this, which takes a turn for each different digit.
  [[nodiscard]] COOP_DEVICE hardware::lane_mask lanes_below_with(word digit) const {
    const auto agreeing = [&](int bit) {
      return bit < DigitBits ? hardware::lanes_agreeing(warp_.mask(), digit, 1U << bit, minus_one_)
                             : hardware::all_lanes;
    };
    hardware::lane_mask alike = lanes_below(warp_);
    COOP_UNROLL
    for (int bit = 0; bit < DigitBits; bit += 2) {
      const hardware::lane_mask on_first = agreeing(bit);
      alike = hardware::common_bits(alike, on_first, agreeing(bit + 1));
    }
    return alike;
  }

  Warp warp_;
  word minus_one_ = 0U - (hardware::has_spare_multiplier<Arch> ? hardware::opaque_one() : 1);
};

}  // namespace coop::detail
