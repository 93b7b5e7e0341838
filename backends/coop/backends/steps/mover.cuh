// Conditional moves, shared between two pipes.
#pragma once

#include <coop/backends/steps/words.cuh>

namespace coop::detail {

/// Compare, select, min and max share one half-rate pipe, which is what limits a sort. Where the integer multiplier
/// would stand idle, this gives it part of that work, disguised as multiplications by an opaque one.
template <architecture Arch>
class mover {
  static constexpr bool uses_multiplier = hardware::has_spare_multiplier<Arch>;

 public:
  /// Chooses with select instructions.
  template <class T>
  [[nodiscard]] COOP_DEVICE T select(bool flag, const T& if_set, const T& otherwise) const {
    return choose<false>(flag, if_set, otherwise);
  }

  /// Chooses on the multiplier, which can only overwrite.
  template <class T>
  COOP_DEVICE void copy_if(bool copies, T& to, const T& from) const {
    to = choose<uses_multiplier>(copies, from, to);
  }

  template <class T>
  COOP_DEVICE void swap_if(bool swaps, T& first, T& second) const {
    const T old_first = first;
    first = select(swaps, second, old_first);
    copy_if(swaps, second, old_first);
  }

  /// The same with no select at all, in three multiply-adds, for where comparisons leave the first pipe no room.
  COOP_DEVICE void swap_aside_if(bool swaps, word& first, word& second) const {
    if constexpr (uses_multiplier) {
      const word old_first = hardware::multiply_add(first, one_, 0);
      copy_if(swaps, first, second);
      copy_if(swaps, second, old_first);
    } else {
      swap_if(swaps, first, second);
    }
  }

  /// Puts two words in order. The greater is their sum less the lesser, but that is two multiply-adds for one max, so
  /// every third `step` takes the max.
  COOP_DEVICE void order(word& low, word& high, int step) const {
    const word least = min_of(low, high);
    high = uses_multiplier && step % 3 != 2
               ? hardware::multiply_add(least, 0U - one_, hardware::multiply_add(low, one_, high))
               : max_of(low, high);
    low = least;
  }

 private:
  template <bool Multiplies, class T>
  [[nodiscard]] COOP_DEVICE T choose(bool flag, const T& if_set, const T& otherwise) const {
    // Larger items are better left in local memory.
    if constexpr (words_in<T> > 16) {
      return flag ? if_set : otherwise;
    } else {
      const auto set_parts = to_words(if_set);
      auto parts = to_words(otherwise);
      COOP_UNROLL
      for (int index = 0; index < words_in<T>; ++index) {
        parts[index] = Multiplies ? hardware::select_product(flag, set_parts[index], one_, parts[index])
                                  : hardware::select(flag, set_parts[index], parts[index]);
      }
      return from_words<T>(parts);
    }
  }

  word one_ = hardware::opaque_one();
};

}  // namespace coop::detail
