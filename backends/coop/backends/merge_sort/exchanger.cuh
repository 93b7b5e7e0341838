// Compare-exchange, the step that networks spend nearly all their time in.
#pragma once

#include <coop/backends/merge_sort/wiring.hpp>
#include <coop/backends/steps/words.cuh>
#include <coop/registry/thread_data.hpp>

#ifndef TUNE_OFFLOAD
#define TUNE_OFFLOAD 2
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
    swap_if(less_(second, first) != reversed, first, second);
  }

  /// One lane's half of a compare-exchange with another lane. Both reach the same verdict, whatever the comparator.
  template <int Words>
  COOP_DEVICE void keep(words<Words>& own, const words<Words>& other, bool greater) const {
    const bool other_is_less = less_(other, own);
    const bool differ = Less::ties_are_identical || other_is_less != less_(own, other);
    const bool takes = differ && other_is_less != greater;
    COOP_UNROLL
    for (int index = 0; index < Words; ++index) copy_if(takes, own[index], other[index]);
  }

  /// Runs a network over one thread's records.
  template <class Network, int Words, int Items>
  COOP_DEVICE void run(thread_data<words<Words>, Items>& records) const {
    if constexpr (cuda::std::is_same_v<Less, word_less>) {
      for_each_pair<Network, Items>(
          [&](wire_pair wires, int step) { order_words(records[wires.low][0], records[wires.high][0], step); });
    } else {
      run<Network>(records, Items);
    }
  }

  /// Runs a sorting network over the first `count` records. The others are compared, but stay where they are.
  template <class Network, int Words, int Items>
  COOP_DEVICE void run(thread_data<words<Words>, Items>& records, int count) const {
    for_each_pair<Network, Items>([&](wire_pair wires, int /*step*/) {
      const bool inverted = less_(records[wires.high], records[wires.low]);
      swap_if(inverted && wires.high < count, records[wires.low], records[wires.high]);
    });
  }

 private:
  template <class Network, int Items, class Visit>
  COOP_DEVICE static void for_each_pair(Visit visit) {
    constexpr auto table = wiring<Network, Items>;
    COOP_UNROLL
    for (int step = 0; step < table.size; ++step) visit(table.pairs[step], step);
  }

  template <int Words>
  COOP_DEVICE void swap_if(bool swaps, words<Words>& first, words<Words>& second) const {
    COOP_UNROLL
    for (int index = 0; index < Words; ++index) {
      const word old_first = first[index];
      first[index] = hardware::select(swaps, second[index], old_first);
      copy_if(swaps, second[index], old_first);
    }
  }

  COOP_DEVICE void copy_if(bool copies, word& to, word from) const {
    to = uses_multiplier ? hardware::select_product(copies, from, one_, to) : hardware::select(copies, from, to);
  }

  COOP_DEVICE void order_words(word& low, word& high, int step) const {
    const word least = min_of(low, high);
    // The greater is the sum less the lesser. That is two multiply-adds for one max, so not every step can afford it.
    const bool by_sum = uses_multiplier && step % TUNE_OFFLOAD != TUNE_OFFLOAD - 1;
    high =
        by_sum ? hardware::multiply_add(least, 0U - one_, hardware::multiply_add(low, one_, high)) : max_of(low, high);
    low = least;
  }

  Less less_;
  word one_;
};

}  // namespace coop::detail
