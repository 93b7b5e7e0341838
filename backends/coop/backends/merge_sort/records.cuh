// A problem's items as the records of words that networks sort.
#pragma once

#include <coop/backends/steps/words.cuh>
#include <coop/registry/families/merge_sort.hpp>

namespace coop::detail {

/// The order of keys that have been replaced by their unsigned codes.
struct code_order {
  template <class Code>
  COOP_DEVICE bool operator()(const Code& left, const Code& right) const {
    return left < right;
  }
};

template <class Problem>
inline constexpr int value_words = Problem::has_values ? words_in<typename Problem::value_type> : 0;

/// A record is the key, then the value, then the position. A network that scatters equal keys and invalid items needs
/// the position to keep the first `Stable`, and to tell the second in a `Partial` tile.
template <class Problem, bool Stable = Problem::stable, bool Partial = Problem::partial>
struct record_order {
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;

  static constexpr bool by_code = cuda::std::is_same_v<typename Problem::order_type, code_order>;
  static constexpr bool by_position = Stable || Partial;
  static constexpr bool ties_are_identical = by_code && (Stable || !Problem::has_values);

  /// Whether a comparison takes three instructions or more.
  static constexpr bool is_costly = by_position && (!by_code || sizeof(key) > sizeof(word));

  static constexpr int value_offset = words_in<key>;
  static constexpr int size =
      value_offset + value_words<Problem> + (by_position && !Problem::values_are_positions ? 1 : 0);
  using record = words<size>;
  using records = thread_data<record, Problem::items>;

  typename Problem::order_type order;
  word valid_items;

  COOP_DEVICE explicit record_order(const Problem& problem)
      : order{problem.order}, valid_items{static_cast<word>(problem.valid_items)} {}

  COOP_DEVICE static records pack(const Problem& problem) {
    return make_items<Problem::items>([&](int index) {
      record result{};
      result[size - 1] = by_position ? problem.position(index) : 0;
      ::memcpy(result.parts, static_cast<const void*>(&problem.keys[index]), sizeof(key));
      if constexpr (Problem::has_values) {
        ::memcpy(result.parts + value_offset, static_cast<const void*>(&problem.values[index]), sizeof(value));
      }
      return result;
    });
  }

  COOP_DEVICE static void unpack(const records& sorted, Problem& problem) {
    COOP_UNROLL
    for (int index = 0; index < Problem::items; ++index) {
      problem.keys[index] = from_words<key>(sorted[index]);
      if constexpr (Problem::has_values) problem.values[index] = from_words<value, value_offset>(sorted[index]);
    }
  }

  // Each condition is named before it is combined, since compilers turn a short circuit into a branch.
  COOP_DEVICE bool operator()(const record& left, const record& right) const {
    const bool is_less = key_less(left, right);
    const bool left_is_valid = !Partial || left[size - 1] < valid_items;
    const bool right_is_invalid = Partial && right[size - 1] >= valid_items;
    return left_is_valid && (right_is_invalid || is_less);
  }

  [[nodiscard]] COOP_DEVICE bool key_less(const record& left, const record& right) const {
    const auto left_key = from_words<key>(left);
    const auto right_key = from_words<key>(right);
    if constexpr (!Stable) {
      return order(left_key, right_key);
    } else if constexpr (by_code && sizeof(key) == sizeof(word)) {
      // One wide comparison is shorter than two narrow ones and their logic.
      using wide = cuda::std::uint64_t;
      return ((wide{left_key} << 32U) | left[size - 1]) < ((wide{right_key} << 32U) | right[size - 1]);
    } else {
      const bool before = order(left_key, right_key);
      const bool after = order(right_key, left_key);
      const bool earlier = left[size - 1] < right[size - 1];
      return (before || earlier) && !after;
    }
  }
};

}  // namespace coop::detail
