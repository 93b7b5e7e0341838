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
    if constexpr (Problem::partial) {
      const bool left_is_valid = left[size - 1] < valid_items;
      const bool right_is_invalid = right[size - 1] >= valid_items;
      const bool is_less = key_less(left, right);
      return left_is_valid && (right_is_invalid || is_less);
    } else {
      return key_less(left, right);
    }
  }

  [[nodiscard]] COOP_DEVICE bool key_less(const record& left, const record& right) const {
    const auto left_key = from_words<key>(left);
    const auto right_key = from_words<key>(right);
    if constexpr (!Problem::stable) {
      return order(left_key, right_key);
    } else if constexpr (by_code && sizeof(key) == sizeof(word)) {
      // One wide comparison is shorter than two narrow ones and their logic.
      using wide = cuda::std::uint64_t;
      return ((wide{left_key} << 32U) | left[size - 1]) < ((wide{right_key} << 32U) | right[size - 1]);
    } else {
      const bool before = order(left_key, right_key);
      const bool after = order(right_key, left_key);
      const bool earlier = left[size - 1] < right[size - 1];
      return before || (earlier && !after);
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
  if constexpr (Problem::partial) {
    // Invalid items take a valid key, so that the order can be asked without a branch and never sees any other.
    const auto run = lanes_of<RunThreads>(problem.team);
    if ((problem.team.rank() - run.rank()) * Problem::items >= problem.valid_items) return;
    const auto valid_key = run.shuffle(problem.keys[0], 0);
    COOP_UNROLL
    for (int index = 0; index < Problem::items; ++index) {
      if (!problem.is_valid(index)) problem.keys[index] = valid_key;
    }
  }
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
