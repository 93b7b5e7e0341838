// Finishing a tile in which every item is already close to its place.
#pragma once

#include <coop/backends/steps/gather.cuh>

namespace coop::detail {

template <kernel_team Team, class Code>
inline constexpr cuda::std::size_t settle_bytes = 2 * (from_rank_bytes<Team, Code> + from_rank_bytes<Team, int>);

template <class Code, int Items>
COOP_DEVICE bool is_sorted(const thread_data<Code, Items>& codes) {
  bool sorted = true;
  COOP_UNROLL
  for (int index = 1; index < Items; ++index) sorted &= codes[index - 1] <= codes[index];
  return sorted;
}

/// Swaps neighbours within one thread until they are in order, which keeps equal codes in theirs.
template <class Code, class Value, int Items>
COOP_DEVICE void settle_thread(thread_data<Code, Items>& codes, thread_data<Value, Items>& values) {
  while (!is_sorted(codes)) {
    COOP_UNROLL
    for (int start = 0; start < 2; ++start) {
      COOP_UNROLL
      for (int low = start; low + 1 < Items; low += 2) {
        if (codes[low + 1] < codes[low]) {
          cuda::std::swap(codes[low], codes[low + 1]);
          cuda::std::swap(values[low], values[low + 1]);
        }
      }
    }
  }
}

/// Sorts by swapping neighbours, and gives up, returning false, when that takes more than a few rounds.
template <kernel_team Team, class Code, class Value, int Items>
COOP_DEVICE bool settle(const Team& team, thread_data<Code, Items>& codes, thread_data<Value, Items>& values,
                        cuda::std::byte* scratch) {
  // A single item cannot cross both of its thread's borders at once.
  constexpr int most_crossings = Items == 1 ? 0 : 4;
  constexpr int last = Items - 1;
  const bool has_next = team.rank() + 1 < Team::size;
  const bool has_previous = team.rank() > 0;
  const int next = has_next ? team.rank() + 1 : team.rank();
  const int previous = has_previous ? team.rank() - 1 : 0;

  COOP_NO_UNROLL
  for (int crossings = 0;; ++crossings) {
    settle_thread(codes, values);
    const Code next_code = from_rank(team, codes[0], next, scratch);
    const bool crosses_up = has_next && next_code < codes[last];
    if (!team.any(crosses_up)) return true;
    if (crossings == most_crossings) return false;

    // Each exchange has scratch of its own, so that none waits for the one before to be read.
    cuda::std::byte* value_scratch = scratch + (2 * from_rank_bytes<Team, Code>);
    const Code previous_code = from_rank(team, codes[last], previous, scratch + from_rank_bytes<Team, Code>);
    const bool crosses_down = has_previous && codes[0] < previous_code;
    if (crosses_up) codes[last] = next_code;
    if (crosses_down) codes[0] = previous_code;
    if constexpr (!cuda::std::is_empty_v<Value>) {
      const Value next_value = from_rank(team, values[0], next, value_scratch);
      const Value previous_value = from_rank(team, values[last], previous, value_scratch + from_rank_bytes<Team, int>);
      if (crosses_up) values[last] = next_value;
      if (crosses_down) values[0] = previous_value;
    }
  }
}

}  // namespace coop::detail
