// Closing in on a team's k-th least code, one digit of its range at a time.
#pragma once

#include <coop/backends/steps/digit_table.cuh>
#include <coop/backends/steps/team_reduce.cuh>

namespace coop::detail {

/// The k-th least code is from `low` to `high`.
template <class Code>
struct bracket {
  Code low;
  Code high;
  int before = 0;           ///< How many codes are less than `low`.
  int through = INT32_MAX;  ///< How many are at most `high`, once they have been counted.
};

template <kernel_team Team, class Code, int DigitBits>
class bracket_search {
  using table = digit_table<Team, 1 << DigitBits>;
  using least_pair = least_of_each<Code, 2>;
  struct alignas(scratch_alignment) digit_ranks {
    int digit;
    int first;
    int end;
  };
  struct notes {
    digit_ranks found;
    word outside;  ///< Counts the codes beyond the range, since skipping them would take a branch.
  };

 public:
  static constexpr cuda::std::size_t bytes =
      sizeof(notes) + table::bytes + team_reduce_bytes<Team, pack<Code, 2>, least_pair>();

  COOP_DEVICE bracket_search(const Team& team, cuda::std::byte* scratch)
      : team_{team}, notes_{reinterpret_cast<notes*>(scratch)}, counters_{team, scratch + sizeof(notes)} {}

  /// The range of the team's codes, from each member's least and greatest. It must come before `narrow`.
  template <architecture Arch>
  [[nodiscard]] COOP_DEVICE bracket<Code> start(Code least, Code greatest) const {
    counters_.clear();
    if constexpr (Team::size <= warp_size) team_.sync();
    const auto both = team_reduce<Arch, true, false>(team_, pack<Code, 2>{{least, ~greatest}}, least_pair{}, Team::size,
                                                     reinterpret_cast<cuda::std::byte*>(notes_ + 1) + table::bytes);
    return {both[0], ~both[1]};
  }

  /// Narrows `range` until it is one code, or at most `enough` codes reach its top.
  template <architecture Arch, int Items>
  COOP_DEVICE void narrow(bracket<Code>& range, const thread_data<Code, Items>& codes, int k, int enough) const {
    COOP_NO_UNROLL
    while (range.low != range.high && range.through > enough) {
      const Code span = range.high - range.low;
      const int shift = max_of(static_cast<int>(cuda::std::bit_width(span)) - DigitBits, 0);
      COOP_UNROLL
      for (int index = 0; index < Items; ++index) {
        const Code offset = codes[index] - range.low;
        hardware::fetch_add(offset <= span ? &counters_.at(static_cast<word>(offset >> shift)) : &notes_->outside, 1U);
      }
      const int wanted = k - range.before;
      counters_.template for_each_cell<Arch>([&](int digit, int first, int end) {
        if (first < wanted && wanted <= end) notes_->found = {digit, first, end};
        return word{0};
      });
      const digit_ranks found = notes_->found;
      range.low += static_cast<Code>(found.digit) << shift;
      range.high = range.low + min_of<Code>(range.high - range.low, (Code{1} << shift) - 1);
      range.through = range.before + found.end;
      range.before += found.first;
    }
  }

 private:
  Team team_;
  notes* notes_;
  table counters_;
};

}  // namespace coop::detail
