// One-word summaries of a tile's codes, which spend their bits on the values that the tile really has.
#pragma once

#include <coop/backends/steps/team_reduce.cuh>
#include <coop/registry/thread_data.hpp>

namespace coop::detail {

template <int Items>
struct prefixes {
  /// Equal codes have equal prefixes, and a greater code nearly always has no lesser one.
  thread_data<word, Items> of_item;
  /// Whether the prefixes' leading `Bits` order the items exactly as their codes do.
  bool exact;
};

/// Makes prefixes of which `Bits` will be used. Invalid items get the greatest one.
template <int Bits, architecture Arch, class Problem, class Code>
class prefix_maker {
  static constexpr int items = Problem::items;
  static constexpr int word_bits = 32;
  static constexpr int top_shift = (8 * sizeof(Code)) - word_bits;

  /// Floats of both signs leave most exponents unused, in the middle of their range. Closing that gap takes a few
  /// instructions a key, which pays once a tile has enough keys to crowd the rest.
  static constexpr bool closes_gap = !Problem::order_type::ties_are_identical && Bits <= (top_shift == 0 ? 22 : 25);

 public:
  COOP_DEVICE prefix_maker(const Problem& problem, const thread_data<Code, items>& codes, cuda::std::byte* scratch)
      : problem_{problem}, codes_{codes}, scratch_{scratch} {}

  /// Each word of the codes, from the top, gives only as many bits as its range needs, so that small numbers, shared
  /// leading bits and packed pairs of numbers all come out exact.
  [[nodiscard]] COOP_DEVICE prefixes<items> by_range() const {
    prefixes<items> made{{}, true};
    append_from<top_shift>(codes_, made, 0);
    return {with_invalid_last(made.of_item), made.exact};
  }

  /// A logarithmic scale, for integers that are mostly small but have a long tail.
  [[nodiscard]] COOP_DEVICE thread_data<word, items> by_magnitude() const {
    constexpr word middle = word{1} << 31U;
    constexpr word bits_of_one = 0x3F800000;
    constexpr word stretch = 255 / (8 * sizeof(Code));
    const Code zero = code_of_zero();
    return with_invalid_last(make_items<items>([&](int index) {
      const bool below = codes_[index] < zero;
      const float magnitude = static_cast<float>(below ? zero - codes_[index] : codes_[index] - zero) + 1;
      const word logarithm = (to_words(magnitude)[0] - bits_of_one) * stretch;
      return below ? middle - logarithm : middle + logarithm;
    }));
  }

 private:
  using code_items = thread_data<Code, items>;

  [[nodiscard]] COOP_DEVICE Code code_of_zero() const {
    return problem_.order.rank(zeroed<typename Problem::key_type>());
  }

  [[nodiscard]] COOP_DEVICE thread_data<word, items> with_invalid_last(const thread_data<word, items>& made) const {
    return make_items<items>([&](int index) { return problem_.is_valid(index) ? made[index] : ~word{0}; });
  }

  /// One word of each code, and the range of the valid ones over the team.
  struct column {
    thread_data<word, items> of_item;
    word least;
    word greatest;
  };

  /// Appends the word at `Shift`, and as many below it as fit, to prefixes of `used_bits` bits.
  template <int Shift>
  COOP_DEVICE void append_from(code_items codes, prefixes<items>& made, int used_bits) const {
    column next = measure<Shift>(codes, made.exact);
    if constexpr (Shift > 0) {
      if (next.greatest - next.least == 1) {
        // Numbers that straddle a carry, as small signed ones do, look far apart below it. Move them off it.
        const Code offset = (Code{1} << (Shift - 1)) - (Code{next.least} << Shift);
        codes = make_items<items>([&](int index) -> Code { return codes[index] + offset; });
        next = measure<Shift>(codes, made.exact);
      }
    }

    const int unused_bits = hardware::leading_zeros(next.greatest - next.least);
    const word stretch = word{1} << min_of(unused_bits, word_bits - 1);
    COOP_UNROLL
    for (int index = 0; index < items; ++index) {
      made.of_item[index] |=
          hardware::multiply_add(next.of_item[index], stretch, 0U - (next.least * stretch)) >> used_bits;
    }

    used_bits += word_bits - unused_bits;
    if constexpr (Shift > 0) {
      if (used_bits < Bits) {
        append_from<Shift - word_bits>(codes, made, used_bits);
        return;
      }
    }
    made.exact = made.exact && Shift == 0 && used_bits <= Bits;
  }

  template <int Shift>
  COOP_DEVICE column measure(const code_items& codes, bool& exact) const {
    constexpr bool has_gap = closes_gap && Shift == top_shift;
    const auto zero = static_cast<word>(code_of_zero() >> Shift);

    column own{make_items<items>([&](int index) { return static_cast<word>(codes[index] >> Shift); }), ~word{0}, 0};
    word gap = min_of(zero, ~zero);
    COOP_UNROLL
    for (int index = 0; index < items; ++index) {
      if (!problem_.is_valid(index)) continue;
      const word part = own.of_item[index];
      own.least = min_of(own.least, part);
      own.greatest = max_of(own.greatest, part);
      // The two zeros are at most one from `zero`, so they wrap around and leave the gap open.
      gap = min_of(gap, hardware::distance(part, zero) - 2);
    }

    words<has_gap ? 3 : 2> least{{own.least, ~own.greatest}};
    if constexpr (has_gap) least[2] = gap;
    least = team_reduce<Arch, true, false>(problem_.team, least, least_of_each<word, has_gap ? 3 : 2>{},
                                           problem_.team.members(), scratch_);
    own.least = least[0];
    own.greatest = ~least[1];

    if constexpr (has_gap) {
      if (own.least <= zero && zero <= own.greatest) {
        const auto closed = [&](word part) {
          return part + zero - min_of(max_of(part, zero - least[2]), zero + least[2]);
        };
        own = {make_items<items>([&](int index) { return closed(own.of_item[index]); }), closed(own.least),
               closed(own.greatest)};
        exact = false;
      }
    }
    return own;
  }

  const Problem& problem_;
  const code_items& codes_;
  cuda::std::byte* scratch_;
};

}  // namespace coop::detail
