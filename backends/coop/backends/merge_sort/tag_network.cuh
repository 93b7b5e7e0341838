// A stable sort of built-in keys, with values of any size, at close to the price of sorting bare 32-bit keys.
//
// Each item is stood in for by a one-word tag: the leading bits of its key, then its position. The network sorts the
// tags on min and max, and keys and values then move once. Keys that differ only below their tags' bits end up side by
// side, and a few swaps settle them. Where there are too many such keys, the comparison sort takes over.
#pragma once

#include <coop/backends/merge_sort/comparison_sort.cuh>
#include <coop/backends/merge_sort/prefixes.cuh>
#include <coop/backends/merge_sort/settle.cuh>

#ifndef TUNE_PAIRS
#define TUNE_PAIRS 1
#endif
#ifndef TUNE_TAG_MIN
#define TUNE_TAG_MIN 32
#endif

namespace coop {
namespace detail {

template <class Problem>
class tag_sort {
  using team = typename Problem::team_type;
  using order = typename Problem::order_type;
  using code = register_code<order>;
  static constexpr int items = Problem::items;

  static constexpr int position_bits = cuda::std::bit_width(unsigned{Problem::tile_items - 1});
  static constexpr word position_mask = (word{1} << position_bits) - 1;
  static constexpr bool code_fits_tag = (8 * sizeof(typename order::code)) + position_bits <= 8 * sizeof(word);

  /// What is really sorted: the codes and, if anything must follow them, the positions that they came from.
  static constexpr bool tracks_origins = Problem::has_values || !sortable_as_codes<Problem>;
  using ranking = restated<Problem, code, cuda::std::conditional_t<tracks_origins, int, no_value>, code_order,
                           sort_traits{.stable = tracks_origins && (Problem::stable || Problem::partial),
                                       .values_are_positions = tracks_origins}>;
  using exact_sort = comparison_sort<ranking, value_route::carried>;

 public:
  static constexpr cuda::std::size_t scratch_bytes =
      max_of(max_of(gather_bytes<team, items, code>, bitonic_sort_bytes<team::size, team, word, items>),
             code_fits_tag ? 0 : max_of(exact_sort::scratch_bytes, settle_bytes<team, code>));

  template <architecture Arch>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    ranking ranked{problem.team, codes_of(problem), {}, {}, Problem::tile_items};
    if constexpr (tracks_origins) ranked.values = blocked_positions<items>(problem.team);

    if constexpr (code_fits_tag) {
      const auto whole_codes = make_items<items>([&](int index) { return ranked.keys[index] << position_bits; });
      const auto tags = sort_tags<Arch>(ranked, whole_codes, scratch);
      ranked.keys = make_items<items>([&](int index) { return tags[index][0] >> position_bits; });
      ranked.values = origins_in(tags);
    } else if (!try_tags<Arch>(problem, ranked, scratch)) {
#ifndef TUNE_NO_FALLBACK
      exact_sort::template run<Arch>(ranked, scratch);
#endif
    }

    if constexpr (sortable_as_codes<Problem>) {
      problem.keys = make_items<items>(
          [&](int index) { return problem.order.decode(static_cast<typename order::code>(ranked.keys[index])); });
    } else {
      problem.keys = gather<code>(problem.team, problem.keys, ranked.values, scratch);
    }
    if constexpr (Problem::values_are_positions) {
      problem.values = ranked.values;
    } else if constexpr (Problem::has_values) {
      problem.values = gather<code>(problem.team, problem.values, ranked.values, scratch);
    }
  }

 private:
  COOP_DEVICE static thread_data<code, items> codes_of(const Problem& problem) {
    return make_items<items>([&](int index) -> code {
      if (!problem.is_valid(index)) return ~code{0};
      return sortable_as_codes<Problem> ? problem.order.encode(problem.keys[index])
                                        : problem.order.rank(problem.keys[index]);
    });
  }

  using tag_items = thread_data<words<1>, items>;

  template <architecture Arch>
  COOP_DEVICE static tag_items sort_tags(const ranking& ranked, const thread_data<word, items>& prefixes,
                                         cuda::std::byte* scratch) {
    auto tags = make_items<items>(
        [&](int index) { return words<1>{{(prefixes[index] & ~position_mask) + ranked.position(index)}}; });
    bitonic_sort<team::size>(ranked.team, tags, exchanger<Arch, word_less>{{}}, scratch);
    if constexpr (team::size > warp_size) ranked.team.sync();
    return tags;
  }

  COOP_DEVICE static thread_data<int, items> origins_in(const tag_items& tags) {
    return make_items<items>([&](int index) { return static_cast<int>(tags[index][0] & position_mask); });
  }

  /// Whether so many different keys share a tag's bits that sorting tags would be wasted. Each thread samples pairs of
  /// its own items; if such keys come in crowds of `n`, the whole team sees about `n / 2` pairs.
  COOP_DEVICE static bool is_crowded(const ranking& ranked, const thread_data<word, items>& prefixes) {
    constexpr int half = items / 2;
    constexpr int most_pairs = TUNE_PAIRS;
    bool has_pair = false;
    COOP_UNROLL
    for (int index = 0; index < half; ++index) {
      has_pair |= (prefixes[index] ^ prefixes[index + half]) <= position_mask &&
                  ranked.keys[index] != ranked.keys[index + half];
    }
    return half > 0 && ranked.team.count(has_pair) > most_pairs;
  }

  /// Sorts `ranked`, or returns false and leaves equal codes in their input order.
  template <architecture Arch>
  COOP_DEVICE static bool try_tags(const Problem& problem, ranking& ranked, cuda::std::byte* scratch) {
    const auto prefixes = prefix_maker<32 - position_bits, Arch, Problem, code>{problem, ranked.keys, scratch}.make();
    if (!prefixes.exact && is_crowded(ranked, prefixes.of_item)) return false;
    const auto origins = origins_in(sort_tags<Arch>(ranked, prefixes.of_item, scratch));
    ranked.keys = gather<code>(ranked.team, ranked.keys, origins, scratch);
    if constexpr (tracks_origins) ranked.values = origins;
    return prefixes.exact || settle(ranked.team, ranked.keys, ranked.values, scratch);
  }
};

template <class Problem>
concept fits_one_word =
    sortable_as_codes<Problem> && !Problem::has_values && sizeof(typename Problem::key_type) <= sizeof(word);

}  // namespace detail

namespace providers {

struct tag_network {
  using family = merge_sort_family;
  static constexpr team_kind teams = team_kind::lanes | team_kind::block;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs =
      "32 or more built-in keys in their own order, items that exceed one word, and a power of two of threads";

  template <class Problem>
  static constexpr bool serves = coded_order<typename Problem::order_type> && !detail::fits_one_word<Problem> &&
                                 Problem::tile_items >= TUNE_TAG_MIN && Problem::team_type::size > 1 &&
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
