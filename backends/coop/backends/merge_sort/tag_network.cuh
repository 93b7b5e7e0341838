// A stable sort of built-in keys, with values of any size, at close to the price of sorting bare 32-bit keys.
//
// Each item is stood in for by a one-word tag: a prefix of its key, then its position. The network sorts the tags on
// min and max, and keys and values then move once. Keys that differ only below their prefixes end up side by side,
// and a few swaps settle them. Where there are too many such keys, the comparison sort takes over.
#pragma once

#include <coop/backends/merge_sort/comparison_sort.cuh>
#include <coop/backends/merge_sort/prefixes.cuh>
#include <coop/backends/merge_sort/settle.cuh>

namespace coop {
namespace detail {

template <class Problem>
class tag_sort {
  using team = typename Problem::team_type;
  using order = typename Problem::order_type;
  using value = typename Problem::value_type;
  using code = register_code<order>;
  static constexpr int items = Problem::items;

  static constexpr int position_bits = cuda::std::bit_width(unsigned{Problem::tile_items - 1});
  static constexpr word position_mask = (word{1} << position_bits) - 1;
  static constexpr bool code_fits_tag = (8 * sizeof(typename order::code)) + position_bits <= 8 * sizeof(word);

  /// What is really sorted is the codes, each with its value where that will do, and else with its position.
  static constexpr bool keeps_ties = Problem::stable || Problem::partial;
  static constexpr bool by_position =
      !sortable_as_codes<Problem> || Problem::values_are_positions || value_words<Problem> > (keeps_ties ? 0 : 1);
  using ranking = restated<Problem, code, cuda::std::conditional_t<by_position, int, value>, code_order,
                           sort_traits{.stable = by_position && keeps_ties, .values_are_positions = by_position}>;
  using exact_sort = comparison_sort<ranking, lane_memory::none>;

 public:
  static constexpr cuda::std::size_t scratch_bytes =
      max_of(max_of(gather_bytes<team, items, code>, bitonic_sort_bytes<team::size, team, word, items>),
             code_fits_tag ? 0 : max_of(exact_sort::scratch_bytes, settle_bytes<team, code>));

  template <architecture Arch>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    ranking ranked{problem.team, codes_of(problem), companions_of(problem), {}, problem.valid_items};
    if constexpr (code_fits_tag) {
      sort_by_prefix<Arch>(ranked, make_items<items>([&](int index) { return ranked.keys[index] << position_bits; }),
                           scratch);
    } else if (!try_tags<Arch>(problem, ranked, scratch)) {
      // This road is rare, so its addresses should not hold registers on the common one.
      ranked.team.thread = hardware::known_only_now(ranked.team.thread);
      exact_sort::template run<Arch>(ranked, scratch);
    }

    if constexpr (sortable_as_codes<Problem>) {
      problem.keys = make_items<items>(
          [&](int index) { return problem.order.decode(static_cast<typename order::code>(ranked.keys[index])); });
    } else {
      problem.keys = gather<code>(problem.team, problem.keys, ranked.values, scratch);
    }
    if constexpr (!by_position || Problem::values_are_positions) {
      problem.values = ranked.values;
    } else if constexpr (Problem::has_values) {
      problem.values = gather<code>(problem.team, problem.values, ranked.values, scratch);
    }
  }

 private:
  COOP_DEVICE static thread_data<code, items> codes_of(const Problem& problem) {
    return make_items<items>([&](int index) -> code {
      if (!problem.is_valid(index)) return ~code{0};
      if constexpr (sortable_as_codes<Problem>) {
        return problem.order.encode(problem.keys[index]);
      } else {
        return problem.order.rank(problem.keys[index]);
      }
    });
  }

  COOP_DEVICE static auto companions_of(const Problem& problem) {
    if constexpr (by_position) {
      return blocked_positions<items>(problem.team);
    } else {
      return problem.values;
    }
  }

  /// Sorts `ranked` stably by all but the last `position_bits` of its prefixes.
  template <architecture Arch>
  COOP_DEVICE static void sort_by_prefix(ranking& ranked, const thread_data<word, items>& prefixes,
                                         cuda::std::byte* scratch) {
    auto tags = make_items<items>(
        [&](int index) { return words<1>{{(prefixes[index] & ~position_mask) + ranked.position(index)}}; });
    bitonic_sort<team::size, Problem::partial>(ranked.team, tags, exchanger<Arch, word_less>{{}}, scratch,
                                               ranked.valid_items);
    if constexpr (team::size > warp_size) ranked.team.sync();

    const auto origins = make_items<items>([&](int index) { return static_cast<int>(tags[index][0] & position_mask); });
    if constexpr (code_fits_tag) {
      ranked.keys = make_items<items>([&](int index) { return tags[index][0] >> position_bits; });
    } else {
      ranked.keys = gather<code>(ranked.team, ranked.keys, origins, scratch);
    }
    if constexpr (by_position) {
      ranked.values = origins;
    } else if constexpr (Problem::has_values) {
      ranked.values = gather<code>(ranked.team, ranked.values, origins, scratch);
    }
  }

  /// Whether so many different keys share a prefix that sorting tags would be wasted. Each thread samples pairs of its
  /// own items; if such keys come in crowds of `n`, the whole team sees about `n / 2` pairs.
  COOP_DEVICE static bool is_crowded(const ranking& ranked, const thread_data<word, items>& prefixes) {
    constexpr int half = items / 2;
    bool has_pair = false;
    COOP_UNROLL
    for (int index = 0; index < half; ++index) {
      const bool share_prefix = (prefixes[index] ^ prefixes[index + half]) <= position_mask;
      const bool differ = ranked.keys[index] != ranked.keys[index + half];
      has_pair = has_pair || (share_prefix && differ);
    }
    return half > 0 && ranked.team.count(has_pair) > 1;
  }

  /// Sorts `ranked`, or returns false and leaves equal codes in their input order.
  template <architecture Arch>
  COOP_DEVICE static bool try_tags(const Problem& problem, ranking& ranked, cuda::std::byte* scratch) {
    const prefix_maker<32 - position_bits, Arch, Problem, code> maker{problem, ranked.keys, scratch};
    auto prefixes = maker.by_range();
    if (!prefixes.exact && is_crowded(ranked, prefixes.of_item)) {
      if (floating_key<typename Problem::key_type>) return false;
      prefixes.of_item = maker.by_magnitude();
      if (is_crowded(ranked, prefixes.of_item)) return false;
    }
    sort_by_prefix<Arch>(ranked, prefixes.of_item, scratch);
    return prefixes.exact || settle(ranked.team, ranked.keys, ranked.values, scratch);
  }
};

/// Whether tags beat sorting the items themselves, as measured on sm_90.
template <class Problem>
COOP_HOST_DEVICE constexpr bool tags_pay() {
  constexpr int threads = Problem::team_type::size;
  constexpr cuda::std::size_t key_bytes = sizeof(typename Problem::key_type);
  // Without scratch, the price of gathering grows with the square of the items.
  if (!has_scratch<typename Problem::team_type> && Problem::items > 1) return false;
  if (!sortable_as_codes<Problem>) return Problem::tile_items >= warp_size;
  if (!Problem::has_values) return key_bytes > sizeof(word) && Problem::tile_items > warp_size;
  // Siblings in one warp that take different roads wait for each other, which only a large gain makes up for.
  return threads >= warp_size || (key_bytes != sizeof(word) && Problem::tile_items > warp_size);
}

}  // namespace detail

namespace providers {

struct tag_network {
  using family = merge_sort_family;
  static constexpr team_kind teams = team_kind::lanes | team_kind::warps | team_kind::block;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs =
      "built-in keys in their own order, a power of two of threads, scratch, and enough items of more than one word";

  template <class Problem>
  static constexpr bool serves = coded_order<typename Problem::order_type> && detail::tags_pay<Problem>() &&
                                 Problem::team_type::size > 1 &&
                                 cuda::std::has_single_bit(unsigned{Problem::team_type::size});

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::tag_sort<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::tag_sort<Problem>::template run<Arch>(problem, scratch);
  }
};

}  // namespace providers
}  // namespace coop
