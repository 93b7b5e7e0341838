// Compare-exchange, the step that networks spend nearly all their time in.
#pragma once

#include <coop/backends/merge_sort/wiring.hpp>
#include <coop/backends/steps/mover.cuh>
#include <coop/registry/thread_data.hpp>

namespace coop::detail {

/// The order of records that are a single unsigned word, which min and max can sort.
struct word_less {
  static constexpr bool ties_are_identical = true;
  static constexpr bool is_costly = false;
  COOP_DEVICE bool operator()(const words<1>& left, const words<1>& right) const { return left[0] < right[0]; }
};

/// Orders records by `Less`.
template <architecture Arch, class Less>
class exchanger {
 public:
  COOP_DEVICE explicit exchanger(const Less& less) : less_{less} {}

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
    move_.copy_if(differ && other_is_less != greater, own, other);
  }

  /// Runs a network over one thread's records.
  template <class Network, int Words, int Items>
  COOP_DEVICE void run(thread_data<words<Words>, Items>& records) const {
    if constexpr (cuda::std::is_same_v<Less, word_less>) {
      for_each_pair<Network, Items>(
          [&](wire_pair wires, int step) { move_.order(records[wires.low][0], records[wires.high][0], step); });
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
      if (Less::is_costly && index == 0) {
        move_.swap_aside_if(swaps, first[index], second[index]);
      } else {
        move_.swap_if(swaps, first[index], second[index]);
      }
    }
  }

  Less less_;
  mover<Arch> move_;
};

}  // namespace coop::detail
