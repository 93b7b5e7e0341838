// Top-k by finding a threshold, and listing the items that pass it.
//
// For a small k, the k-th best of the threads' best items is a threshold that few more than k items pass. Where too
// many do, or k is large, all the items are counted by digit. A short list is then ordered by comparing all its pairs,
// and a long one by the registry's merge sort.
#pragma once

#include <coop/backends/steps/delegate.cuh>
#include <coop/backends/topk/bracket.cuh>
#include <coop/backends/topk/fetch.cuh>

namespace coop {
namespace detail {

template <class Problem>
class threshold_topk {
  using team = typename Problem::team_type;
  using key = typename Problem::key_type;
  using code = register_code<typename Problem::order_type>;
  static constexpr topk_traits traits = Problem::traits;
  static constexpr int items = Problem::items;
  static constexpr int results = traits.result_items;

  /// The longest list that is ordered by comparing all pairs, with one thread for each entry. Where the order is not
  /// wanted, counting another digit soon costs less.
  static constexpr int short_list = min_of(team::size, traits.sorted ? 128 : 48);
  static constexpr int small_k = min_of(team::size, 128) / 2;
  static constexpr bool may_be_long = traits.most_k > short_list;
  static constexpr bool sorts = may_be_long && traits.sorted;

  struct alignas(2 * sizeof(code)) entry {
    word position;
    code rank;

    [[nodiscard]] COOP_DEVICE bool beats(const entry& other) const {
      using wide = unsigned_of_size<2 * sizeof(code)>;
      return ((wide{rank} << 32U) | position) < ((wide{other.rank} << 32U) | other.position);
    }
  };
  static constexpr int entries_a_step = 4;
  using position_type = cuda::std::uint16_t;

  using key_tile = vector_tile<key, team, items>;
  using search = bracket_search<team, code, team::size * items <= 512 ? 6 : 8>;
  using lane_sort =
      merge_sort_problem<team, code, no_value, 1, builtin_order<code>, sort_traits{}, typename Problem::registry>;
  using list_sort = merge_sort_problem<team, key, cuda::std::conditional_t<Problem::has_values, int, no_value>, results,
                                       typename Problem::order_type, sort_traits{.stable = true, .partial = true},
                                       typename Problem::registry>;

  static constexpr cuda::std::size_t search_start = key_tile::bytes();
  static constexpr cuda::std::size_t scan_start = search_start + search::bytes;
  static constexpr cuda::std::size_t entries_start = scan_start + count_before_bytes<team>;
  static constexpr cuda::std::size_t chosen_start =
      entries_start + aligned_for_scratch(sizeof(entry) * (short_list + entries_a_step));
  static constexpr cuda::std::size_t chosen_end =
      chosen_start + aligned_for_scratch(sizeof(position_type) * results * team::size);

 public:
  static constexpr cuda::std::size_t scratch_bytes =
      max_of(max_of(chosen_end, fetch_bytes<Problem>),
             max_of(sorts ? step_bytes<list_sort> : 0, team_in_warp<team> ? search_start + step_bytes<lane_sort> : 0));

  COOP_DEVICE threshold_topk(Problem& problem, cuda::std::byte* scratch)
      : problem_{problem}, scratch_{scratch}, keys_{problem.team, scratch}, codes_{codes_of(problem)} {}

  template <architecture Arch>
  COOP_DEVICE void run() {
    const team& members = problem_.team;
    keys_.write_blocked(problem_.keys);
    const passing listed = find_passing<Arch>();
    const bool is_long = may_be_long && listed.total > short_list;
    if (is_long) {
      for_each_passing(listed,
                       [&](int place, int position) { chosen()[place] = static_cast<position_type>(position); });
    } else {
      choose_from_short_list(listed);
    }
    members.sync();

    const auto own = reinterpret_cast<const pack<position_type, results>*>(chosen())[members.rank()];
    auto positions = make_items<results>(
        [&](int index) { return (members.rank() * results) + index < problem_.k ? int{own[index]} : 0; });
    problem_.best_keys = make_items<results>([&](int index) { return keys_.read(positions[index]); });
    members.sync();
    if constexpr (sorts) {
      if (is_long) sort_best<Arch>(positions);
    }
    fetch_values(problem_, positions, scratch_);
  }

 private:
  /// The items that pass: this thread's, as one bit each, how many come before them, and how many there are.
  struct passing {
    word own;
    int before;
    int total;
  };

  [[nodiscard]] COOP_DEVICE position_type* chosen() const {
    return reinterpret_cast<position_type*>(scratch_ + chosen_start);
  }

  template <class Test>
  [[nodiscard]] COOP_DEVICE word items_where(Test test) const {
    word bits = 0;
    COOP_UNROLL
    for (int index = 0; index < items; ++index) bits |= test(codes_[index]) ? 1U << index : 0;
    return bits;
  }

  /// Exactly the best k, or a short list that holds them.
  template <architecture Arch>
  [[nodiscard]] COOP_DEVICE passing find_passing() const {
    const search searcher{problem_.team, scratch_ + search_start};
    const int k = problem_.k;
    const code least = least_of(codes_);
    bracket<code> range{};
    if (traits.most_k <= small_k || k <= small_k) {
      if constexpr (team_in_warp<team>) {
        lane_sort bests{problem_.team, {{least}}, {}, {}, team::size};
        delegate<Arch>(bests, scratch_ + search_start);
        range.high = problem_.team.shuffle(bests.keys[0], k - 1);
      } else {
        bracket<code> of_bests = searcher.template start<Arch>(least, least);
        range.low = of_bests.low;
        searcher.template narrow<Arch>(of_bests, thread_data<code, 1>{{least}}, k, k + (small_k / 4));
        range.high = of_bests.high;
      }
      if (small_k < short_list || k < short_list) {
        const word own = items_where([&](code each) { return each <= range.high; });
        const auto counted = count_before<Arch, true>(problem_.team, hardware::count_ones(own), scratch_ + scan_start);
        if (counted.total <= short_list) return {own, static_cast<int>(counted.value), static_cast<int>(counted.total)};
        if constexpr (!team_in_warp<team>) problem_.team.sync();
      }
      if constexpr (team_in_warp<team>) range = searcher.template start<Arch>(least, range.high);
    } else {
      range =
          searcher.template start<Arch>(least, ~least_of(make_items<items>([&](int index) { return ~codes_[index]; })));
    }
    searcher.template narrow<Arch>(range, codes_, k, max_of(k, +short_list));
    return passing_in<Arch>(range);
  }

  /// All that are below the range pass. Of those in it, all do if they are few, and else the first.
  template <architecture Arch>
  [[nodiscard]] COOP_DEVICE passing passing_in(const bracket<code>& range) const {
    const int total = range.low == range.high ? problem_.k : range.through;
    const word below = items_where([&](code each) { return each < range.low; });
    word within = items_where([&](code each) { return each <= range.high; }) & ~below;
    const word both =
        count_before<Arch>(problem_.team, hardware::count_ones(below) + (hardware::count_ones(within) << 16U),
                           scratch_ + scan_start)
            .value;
    const int quota = total - range.before;
    const int earlier = min_of(static_cast<int>(both >> 16U), quota);
    if (quota - earlier < hardware::count_ones(within)) {
      within = earlier == quota ? 0 : within & ((1U << hardware::nth_one(within, quota - earlier)) - 1);
    }
    return {below | within, static_cast<int>(both & 0xFFFFU) + earlier, total};
  }

  template <class Visit>
  COOP_DEVICE void for_each_passing(passing listed, Visit visit) const {
    for (; listed.own != 0; listed.own &= listed.own - 1) {
      visit(listed.before++, (problem_.team.rank() * items) + hardware::lowest_one(listed.own));
    }
  }

  COOP_DEVICE void choose_from_short_list(const passing& listed) const {
    auto* entries = reinterpret_cast<entry*>(scratch_ + entries_start);
    const int rank = problem_.team.rank();
    for_each_passing(listed, [&](int place, int position) {
      entries[place] = {static_cast<word>(position), problem_.is_valid(position % items)
                                                         ? code{problem_.order.rank(keys_.read(position))}
                                                         : ~code{0}};
    });
    if (rank < entries_a_step) entries[listed.total + rank] = {~word{0}, ~code{0}};
    problem_.team.sync();
    if (rank >= listed.total) return;

    const entry own = entries[rank];
    int place = 0;
    COOP_NO_UNROLL
    for (int first = 0; first < listed.total; first += entries_a_step) {
      const auto others = *reinterpret_cast<const pack<entry, entries_a_step>*>(entries + first);
      COOP_UNROLL
      for (int index = 0; index < entries_a_step; ++index) place += others[index].beats(own) ? 1 : 0;
    }
    if (place < problem_.k) chosen()[place] = static_cast<position_type>(own.position);
  }

  /// A long list is in the order of positions, which a stable sort keeps among equals.
  template <architecture Arch>
  COOP_DEVICE void sort_best(thread_data<int, results>& positions) const {
    list_sort sorted{problem_.team, problem_.best_keys, {}, problem_.order, problem_.k};
    if constexpr (Problem::has_values) sorted.values = positions;
    delegate<Arch>(sorted, scratch_);
    problem_.best_keys = sorted.keys;
    if constexpr (Problem::has_values) {
      positions = make_items<results>([&](int index) { return sorted.is_valid(index) ? sorted.values[index] : 0; });
    }
  }

  Problem& problem_;
  cuda::std::byte* scratch_;
  key_tile keys_;
  thread_data<code, items> codes_;
};

}  // namespace detail

namespace providers {

struct threshold_select {
  using family = topk_family;
  static constexpr team_kind teams = detail::regular_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs =
      "built-in keys of at most 8 bytes in their own order, 8 or more threads, and over 32 items but at most 32 each";

  template <class Problem>
  static constexpr bool serves = detail::has_short_codes<Problem> && Problem::team_type::size >= 8 &&
                                 Problem::items <= 32 && Problem::items * Problem::team_type::size > warp_size;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::threshold_topk<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::threshold_topk<Problem>{problem, scratch}.template run<Arch>();
  }
};

}  // namespace providers
}  // namespace coop
