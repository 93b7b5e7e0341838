// Sorting runs of a problem's tile with the bitonic network, by packing each item into a record of words.
#pragma once

#include <coop/backends/merge_sort/bitonic_warps.cuh>
#include <coop/registry/families/merge_sort.hpp>

namespace coop::detail {

/// The order of keys that have been replaced by their unsigned codes.
struct code_order {
  template <class Code>
  COOP_DEVICE bool operator()(const Code& left, const Code& right) const {
    return left < right;
  }
};

/// A record is the key, then the value, then the position. Networks scatter equal keys and invalid items, so
/// a problem that cares about either orders by position too.
template <class Problem>
struct record_order {
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;

  static constexpr bool by_code = cuda::std::is_same_v<typename Problem::order_type, code_order>;
  static constexpr bool by_position = Problem::stable || Problem::partial;
  static constexpr bool ties_are_identical = by_code && (Problem::stable || !Problem::has_values);

  static constexpr int value_offset = words_in<key>;
  static constexpr int size = value_offset + words_in<value> + (by_position && !Problem::values_are_positions ? 1 : 0);
  using record = words<size>;

  typename Problem::order_type order;
  word valid_items;

  COOP_DEVICE static record make(const Problem& problem, int index) {
    record result{};
    result[size - 1] = by_position ? problem.position(index) : 0;
    ::memcpy(result.parts, static_cast<const void*>(&problem.keys[index]), sizeof(key));
    if constexpr (Problem::has_values) {
      ::memcpy(result.parts + value_offset, static_cast<const void*>(&problem.values[index]), sizeof(value));
    }
    return result;
  }

  COOP_DEVICE bool operator()(const record& left, const record& right) const {
    const auto left_key = from_words<key>(left);
    const auto right_key = from_words<key>(right);
    const word left_position = left[size - 1];
    const word right_position = right[size - 1];

    if (Problem::partial && max_of(left_position, right_position) >= valid_items) return left_position < right_position;
    if constexpr (!Problem::stable) {
      return order(left_key, right_key);
    } else if constexpr (by_code && sizeof(key) == sizeof(word)) {
      // One wide comparison is a chain of carries, shorter than two comparisons and their logic.
      using wide = cuda::std::uint64_t;
      return ((wide{left_key} << 32U) | left_position) < ((wide{right_key} << 32U) | right_position);
    } else {
      const bool before = order(left_key, right_key);
      const bool after = order(right_key, left_key);
      return before || (!after && left_position < right_position);
    }
  }
};

template <int RunThreads, class Problem>
inline constexpr cuda::std::size_t sort_runs_bytes =
    bitonic_sort_bytes<RunThreads, typename Problem::team_type, typename record_order<Problem>::record, Problem::items>;

/// Solves the problem for each run of `RunThreads` threads on its own.
template <int RunThreads, architecture Arch, class Problem>
COOP_DEVICE void sort_runs(Problem& problem, cuda::std::byte* scratch) {
  using layout = record_order<Problem>;
  auto records = make_items<Problem::items>([&](int index) { return layout::make(problem, index); });

  if constexpr (layout::by_code && layout::size == 1) {
    bitonic_sort<RunThreads>(problem.team, records, exchanger<Arch, word_less>{{}}, scratch);
  } else {
    const layout order{problem.order, static_cast<word>(problem.valid_items)};
    bitonic_sort<RunThreads>(problem.team, records, exchanger<Arch, layout>{order}, scratch);
  }
  if constexpr (sort_runs_bytes<RunThreads, Problem> != 0) problem.team.sync();

  COOP_UNROLL
  for (int index = 0; index < Problem::items; ++index) {
    problem.keys[index] = from_words<typename layout::key>(records[index]);
    if constexpr (Problem::has_values) {
      problem.values[index] = from_words<typename layout::value, layout::value_offset>(records[index]);
    }
  }
}

}  // namespace coop::detail
