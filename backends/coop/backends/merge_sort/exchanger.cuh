// Compare-exchange, the step that networks spend nearly all their time in.
#pragma once

#include <coop/backends/merge_sort/wiring.hpp>
#include <coop/backends/steps/words.cuh>
#include <coop/registry/thread_data.hpp>

#ifndef TUNE_OFFLOAD
#define TUNE_OFFLOAD 2
#endif
#ifndef TUNE_PMOV
#define TUNE_PMOV 1
#endif

namespace coop::detail {

/// The order of records that are a single unsigned word, which min and max can sort.
struct word_less {
  static constexpr bool ties_are_identical = true;
  COOP_DEVICE bool operator()(const words<1>& left, const words<1>& right) const { return left[0] < right[0]; }
};

/// Orders records by `Less`. Compare, select, min and max share one half-rate pipe, so where the integer multiplier
/// would stand idle it takes over part of the work, disguised as multiplications by an opaque one.
template <architecture Arch, class Less>
class exchanger {
  static constexpr bool uses_multiplier = hardware::has_spare_multiplier<Arch>;

 public:
  COOP_DEVICE explicit exchanger(const Less& less) : less_{less}, one_{uses_multiplier ? hardware::opaque_one() : 1} {}

  /// Leaves the lesser record in `first`, or the greater one if `reversed`.
  template <int Words>
  COOP_DEVICE void order(words<Words>& first, words<Words>& second, bool reversed) const {
    const bool swaps = less_(second, first) != reversed;
    COOP_UNROLL
    for (int index = 0; index < Words; ++index) {
      const word new_first = swaps ? second[index] : first[index];
      second[index] = swaps ? first[index] * (TUNE_PMOV ? one_ : 1) : second[index];
      first[index] = new_first;
    }
  }

  /// One lane's half of a compare-exchange with another lane. Both reach the same verdict, whatever the comparator.
  template <int Words>
  COOP_DEVICE void keep(words<Words>& own, const words<Words>& other, bool greater) const {
    const bool takes = Less::ties_are_identical ? less_(other, own) != greater
                       : greater                ? less_(own, other)
                                                : less_(other, own);
    COOP_UNROLL
    for (int index = 0; index < Words; ++index) own[index] = takes ? other[index] * (TUNE_PMOV ? one_ : 1) : own[index];
  }

  /// Runs a network over one thread's records.
  template <class Network, int Words, int Items>
  COOP_DEVICE void run(thread_data<words<Words>, Items>& records) const {
    constexpr auto table = wiring<Network, Items>;
    COOP_UNROLL
    for (int step = 0; step < table.size; ++step) {
      auto& low = records[table.pairs[step].low];
      auto& high = records[table.pairs[step].high];
      if constexpr (cuda::std::is_same_v<Less, word_less>) {
        order_words(low[0], high[0], step);
      } else {
        order(low, high, false);
      }
    }
  }

 private:
  COOP_DEVICE void order_words(word& low, word& high, int step) const {
    const word least = min_of(low, high);
    // The greater is the sum less the lesser. That is two multiply-adds for one max, so not every step can afford it.
    const bool by_sum = uses_multiplier && (TUNE_OFFLOAD == 2   ? step % 2 == 0
                                            : TUNE_OFFLOAD == 3 ? step % 3 != 2
                                            : TUNE_OFFLOAD == 1 ? step % 4 == 0
                                                                : false);
    high =
        by_sum ? hardware::multiply_add(least, 0U - one_, hardware::multiply_add(low, one_, high)) : max_of(low, high);
    low = least;
  }

  Less less_;
  word one_;
};

}  // namespace coop::detail
