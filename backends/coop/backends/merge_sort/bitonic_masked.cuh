// A bitonic merge sort across any number of lanes, wherever in the warp they are.
//
// Every comparison leaves the lesser records on the lower rank. The ranks that are missing up to a power of two then
// act as if they held the greatest records, so the comparisons with them can be left out.
#pragma once

#include <coop/backends/merge_sort/exchanger.cuh>
#include <coop/backends/teams.cuh>

namespace coop::detail {

/// Sorts the records of `lanes` into blocked order. Not stable.
template <team_in_warp Lanes, class Record, int Items, class Exchanger>
COOP_DEVICE void sort_masked_lanes(const Lanes& lanes, thread_data<Record, Items>& records, const Exchanger& exchange) {
  const int rank = lanes.rank();
  exchange.template run<sorting_network>(records);
  COOP_NO_UNROLL
  for (int run = 1; run < lanes.members(); run *= 2) {
    COOP_NO_UNROLL
    for (int distance = run; distance > 0; distance /= 2) {
      const int partner = rank ^ (distance == run ? (2 * run) - 1 : distance);
      const bool has_partner = partner < lanes.members();
      const auto others = lanes.shuffle(records, has_partner ? partner : rank);
      if (!has_partner) continue;
      // Against the partner's records backwards, one lane is left the lesser half of both, as a bitonic sequence.
      COOP_UNROLL
      for (int index = 0; index < Items; ++index)
        exchange.keep(records[index], others[Items - 1 - index], partner < rank);
      exchange.template run<bitonic_network>(records);
    }
  }
}

}  // namespace coop::detail
