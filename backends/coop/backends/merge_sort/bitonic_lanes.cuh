// A bitonic merge sort across the lanes of a warp, for any number of items a lane.
//
// Two lanes that must compare their items trade only their upper halves. Each then holds both records of half the
// comparisons, which halves the shuffles and the comparator calls. Nothing is traded back between stages: each stage
// just leaves in the upper half whatever the next one should send. That rotates the roles of the rank bits by one
// place for each merge, so the merges start at the highest rank bit and end with every bit in its own place.
#pragma once

#include <cuda/std/bit>

#include <coop/backends/merge_sort/exchanger.cuh>
#include <coop/backends/teams.cuh>

namespace coop::detail {

template <int Lanes, int Items>
struct lane_merges {
  /// Level `n` merges two runs of `2^(n-1)` lanes in `n` stages.
  static constexpr int levels = cuda::std::countr_zero(unsigned{Lanes});

  /// The rank bit in which a stage's partners differ. A single item is never traded, so its bits do not rotate.
  COOP_HOST_DEVICE static constexpr int partner_bit(int level, int stage) {
    return Items == 1 ? 1 << (level - 1 - stage) : Lanes >> (stage == 0 ? level : stage);
  }

  /// The rank bit of the runs that a level lays out from the last lane to the first, as the next level needs them.
  /// Single items need no such runs: their first stage reaches for the mirrored lane instead.
  COOP_HOST_DEVICE static constexpr int backward_bit(int level) {
    return level == levels || Items == 1 ? 0 : partner_bit(level + 1, 0);
  }

  /// The middle one of an odd number of items is not traded either. This is the lane where a level leaves `rank`'s.
  COOP_DEVICE static int middle_source(int level, int rank) {
    const int lowest = partner_bit(level, 0);
    return (rank & (lowest - 1)) | ((rank & -lowest) * 2) | ((rank & (Lanes / 2)) != 0 ? lowest : 0);
  }
};

/// The set of the ranks that have a bit. Testing a lane against such sets takes one instruction.
COOP_HOST_DEVICE constexpr word ranks_with(int rank_bit) {
  return rank_bit == 0 ? 0 : (~word{0} / ((word{1} << rank_bit) + 1)) << rank_bit;
}

template <class Lanes, class Record, int Items>
COOP_DEVICE void trade_upper_halves(const Lanes& lanes, thread_data<Record, Items>& records, int rank_bit) {
  COOP_UNROLL
  for (int index = (Items + 1) / 2; index < Items; ++index)
    records[index] = lanes.shuffle_xor(records[index], rank_bit);
}

/// The stages of one level that compare different lanes, from `Stage` on.
template <int Level, int Stage, bool Paired, class Lanes, class Record, int Items, class Exchanger>
COOP_DEVICE void compare_across_lanes(const Lanes& lanes, thread_data<Record, Items>& records,
                                      const Exchanger& exchange) {
  using merges = lane_merges<Lanes::size, Items>;
  constexpr int half = Items / 2;
  constexpr int partner = merges::partner_bit(Level, Stage);
  constexpr word backward = ranks_with(merges::backward_bit(Level));
  const word own = word{1} << lanes.rank();

  if constexpr (Stage > 0 || !Paired) trade_upper_halves(lanes, records, partner);
  constexpr word send_lesser = ranks_with(merges::partner_bit(Level, (Stage + 1) % Level)) ^ backward;
  COOP_UNROLL
  for (int index = 0; index < half; ++index)
    exchange.order(records[index], records[Items - 1 - index], (own & send_lesser) != 0);

  if constexpr (Items % 2 == 1) {
    constexpr word keep_greater = ranks_with(partner) ^ backward;
    constexpr int reach = Items == 1 && Stage == 0 && !Paired ? (2 * partner) - 1 : partner;
    exchange.keep(records[half], lanes.shuffle_xor(records[half], reach), (own & keep_greater) != 0);
  }
  if constexpr (Stage + 1 < Level) compare_across_lanes<Level, Stage + 1, Paired>(lanes, records, exchange);
}

/// One level of merging. With `Paired`, the input is one bitonic sequence, as it is after the first stage's trade.
template <int Level, bool Paired = false, class Lanes, class Record, int Items, class Exchanger>
COOP_DEVICE void merge_lanes(const Lanes& lanes, thread_data<Record, Items>& records, const Exchanger& exchange) {
  using merges = lane_merges<Lanes::size, Items>;
  constexpr int half = Items / 2;
  compare_across_lanes<Level, 0, Paired>(lanes, records, exchange);

  // After a last trade each lane holds the right items, as a bitonic sequence.
  trade_upper_halves(lanes, records, merges::partner_bit(Level, 0));
  if constexpr (Items % 2 == 1 && Items > 1 && Level > 1) {
    records[half] = lanes.shuffle(records[half], merges::middle_source(Level, lanes.rank()));
  }
  exchange.template run<bitonic_network>(records);
}

/// Sorts the records of `lanes` into blocked order. Not stable.
template <int Level = lane_merges<warp_size, 1>::levels, class Lanes, class Record, int Items, class Exchanger>
COOP_DEVICE void sort_lanes(const Lanes& lanes, thread_data<Record, Items>& records, const Exchanger& exchange) {
  if constexpr (Level == 0) {
    exchange.template run<sorting_network>(records);
  } else {
    sort_lanes<Level - 1>(lanes, records, exchange);
    if constexpr (Level <= lane_merges<Lanes::size, Items>::levels) merge_lanes<Level>(lanes, records, exchange);
  }
}

}  // namespace coop::detail
