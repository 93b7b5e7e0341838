// Order-preserving 32-bit summaries of a tile's codes, stretched over the range that the tile really uses.
#pragma once

#include <coop/backends/steps/word_range.cuh>
#include <coop/registry/thread_data.hpp>

namespace coop::detail {

template <int Items>
struct prefixes {
  /// A greater code never has a lesser prefix.
  thread_data<word, Items> of_item;
  /// Whether different codes have different prefixes, even without the prefixes' lowest `SpareBits`.
  bool exact;
};

/// The prefixes of `codes`. Items that `problem` calls invalid get the greatest one.
template <int SpareBits, architecture Arch, class Problem, class Code, int Items>
COOP_DEVICE prefixes<Items> make_prefixes(const Problem& problem, const thread_data<Code, Items>& codes,
                                          cuda::std::byte* scratch) {
  thread_data<word, Items> window;
  int bits_below_window = 8 * (sizeof(Code) - sizeof(word));
  const auto measure_window = [&](Code base) {
    word_range own;
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      window[index] = static_cast<word>((codes[index] - base) >> bits_below_window);
      if (problem.is_valid(index)) own.include({window[index], window[index]});
    }
    return team_range<Arch>(problem.team, own, scratch);
  };

  word_range range = measure_window(0);
  int unused_bits = hardware::leading_zeros(range.greatest - range.least);
  if constexpr (sizeof(Code) > sizeof(word)) {
    // While the top of a wide code tells too little, slide the window down it.
    Code base = 0;
    while (bits_below_window > 0 && unused_bits > SpareBits) {
      base += Code{range.least} << bits_below_window;
      bits_below_window -= min_of(bits_below_window, unused_bits);
      range = measure_window(base);
      unused_bits = hardware::leading_zeros(range.greatest - range.least);
    }
  }

  const word stretch = word{1} << min_of(unused_bits, 31);
  const word offset = 0U - (range.least * stretch);
  return {make_items<Items>([&](int index) {
            return problem.is_valid(index) ? hardware::multiply_add(window[index], stretch, offset) : ~word{0};
          }),
          bits_below_window == 0 && unused_bits >= SpareBits};
}

}  // namespace coop::detail
