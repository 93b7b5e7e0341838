// The radix_rank and radix_sort families inside a kernel.
#pragma once

#include <coop/registry/bit_order.hpp>
#include <coop/registry/families/merge_sort.hpp>

namespace coop {

struct radix_rank_family {};
struct radix_sort_family {};

/// Where a rank's counts and prefixes go: two iterators, either of which may be `no_value`.
template <class Counts = no_value, class Prefixes = no_value, bool Descending = false>
struct digit_outputs {
  static constexpr bool has_counts = !cuda::std::is_same_v<Counts, no_value>;
  static constexpr bool has_prefixes = !cuda::std::is_same_v<Prefixes, no_value>;
  static constexpr bool descending = Descending;

  Counts counts;
  Prefixes prefixes;
};

struct rank_traits {
  bool stable = true;    ///< Equal digits must be ranked in the order of their positions.
  bool partial = false;  ///< `valid_items` may be less than the tile.
};

/// Replace each of a blocked tile's `digits` with its position in ascending order. An invalid item holds the greatest
/// digit, and must get its own position. If `reports`, call `report` once for each digit, then sync.
template <kernel_team Team, int DigitBits, int Items, rank_traits Traits, class Outputs, class Registry>
struct radix_rank_problem {
  using family = radix_rank_family;
  using registry = Registry;
  using team_type = Team;

  static constexpr int digit_bits = DigitBits;
  static constexpr int radix = 1 << DigitBits;
  static constexpr int items = Items;
  static constexpr bool stable = Traits.stable;
  static constexpr bool partial = Traits.partial;
  static constexpr bool reports = Outputs::has_counts || Outputs::has_prefixes;

  Team team;
  thread_data<int, Items> digits;
  int valid_items;
  Outputs outputs;

  /// Takes each valid item's digit from the lowest of `bits_at(index)`.
  template <bool Descending, class BitsAt>
  COOP_DEVICE void set_digits(BitsAt bits_at) {
    digits = detail::make_items<Items>([&](int index) {
      const bool is_valid = !partial || (team.rank() * Items) + index < valid_items;
      return is_valid ? static_cast<int>((Descending ? ~bits_at(index) : bits_at(index)) % radix) : radix - 1;
    });
  }

  /// The items with `digit` have the ranks from `first` to before `end`, whether or not invalid ones were counted.
  COOP_DEVICE void report([[maybe_unused]] int digit, [[maybe_unused]] int first, [[maybe_unused]] int end) const {
    if constexpr (Outputs::descending) digit ^= radix - 1;
    if constexpr (Outputs::has_counts)
      outputs.counts[digit] = (partial && end > valid_items ? valid_items : end) - first;
    if constexpr (Outputs::has_prefixes) outputs.prefixes[digit] = first;
  }
};

struct radix_sort_traits {
  bool descending = false;
  bool partial = false;
  bool striped = false;               ///< The result is to be striped. The input is always blocked.
  bool values_are_positions = false;  ///< As in `sort_traits`.
};

/// Sort the first `valid_items` positions of a tile stably and in place, by a range of the keys' `bits_from`. The rest
/// may be left holding anything. The range lies within the key, and may be empty.
template <kernel_team Team, class Key, class Value, int Items, class Range, radix_sort_traits Traits, class Registry>
struct radix_sort_problem {
  using family = radix_sort_family;
  using registry = Registry;
  using team_type = Team;
  using key_type = Key;
  using value_type = Value;

  static constexpr int items = Items;
  static constexpr radix_sort_traits traits = Traits;
  static constexpr bool has_values = !cuda::std::is_same_v<Value, no_value>;
  using key_bits = detail::key_bits<Key, Range>;
  static constexpr bool has_fixed_range = key_bits::is_fixed;
  static constexpr int most_bits = key_bits::most_bits;

  Team team;
  thread_data<Key, Items> keys;
  thread_data<Value, Items> values;
  Range range;
  int valid_items;

  /// The 32 bits of `key` that start `offset` bits into the range, with zeros for those beyond it.
  [[nodiscard]] COOP_DEVICE cuda::std::uint32_t bits_of(const Key& key, int offset) const {
    return key_bits{range}.word_at(key, offset);
  }
};

}  // namespace coop
