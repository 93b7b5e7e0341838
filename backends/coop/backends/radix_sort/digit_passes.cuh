#pragma once

#include <coop/backends/radix_sort/sorted_bits.cuh>
#include <coop/backends/steps/digit_table.cuh>

namespace coop::providers {

/// Ranks and moves the items by one digit after another, from the lowest. A range that turns out to be long at run time
/// goes to `sorted_bits`.
struct digit_passes {
  using family = radix_sort_family;
  static constexpr team_kind teams = detail::regular_teams;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs = "a short range of bits, and keys and values of at most 8 bytes";

  static constexpr int digit_bits = 4;

  template <class Problem>
  static constexpr int most_bits = team_in_warp<typename Problem::team_type> ? 8 : 16;

  template <class Problem>
  static constexpr bool may_be_long = Problem::most_bits > most_bits<Problem>;

  template <class Problem>
  using ranking =
      radix_rank_problem<typename Problem::team_type, digit_bits, Problem::items,
                         rank_traits{.partial = Problem::traits.partial}, digit_outputs<>, typename Problem::registry>;

  template <class Problem>
  static constexpr bool serves = (!may_be_long<Problem> || !Problem::has_fixed_range) &&
                                 sizeof(typename Problem::key_type) <= 8 && sizeof(typename Problem::value_type) <= 8;

  template <class Problem, class T>
  static constexpr cuda::std::size_t tile_bytes =
      detail::rearranging_tile<arrangement::ranked, T, typename Problem::team_type, Problem::items>::bytes();

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes =
      detail::max_of(detail::max_of(detail::step_bytes<ranking<Problem>>,
                                    may_be_long<Problem> ? sorted_bits::scratch_bytes<Problem> : 0),
                     detail::max_of(tile_bytes<Problem, typename Problem::key_type>,
                                    tile_bytes<Problem, typename Problem::value_type>));

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    const int width = problem.range.end - problem.range.begin;
    if constexpr (may_be_long<Problem>) {
      if (width > most_bits<Problem>) {
        sorted_bits::run<Arch>(problem, scratch);
        return;
      }
    }
    COOP_NO_UNROLL
    for (int offset = 0;; offset += digit_bits) {
      const auto ranks = ranks_at<Arch>(problem, offset, scratch);
      const bool is_last = offset + digit_bits >= width;
      if (Problem::traits.striped && is_last) {
        move<arrangement::striped>(problem, ranks, scratch);
      } else {
        move<arrangement::blocked>(problem, ranks, scratch);
      }
      if (is_last) return;
    }
  }

 private:
  template <architecture Arch, class Problem>
  COOP_DEVICE static auto ranks_at(const Problem& problem, int offset, cuda::std::byte* scratch) {
    ranking<Problem> ranked{problem.team, {}, problem.valid_items, {}};
    ranked.template set_digits<Problem::traits.descending>(
        [&](int index) { return problem.bits_of(problem.keys[index], offset); });
    detail::delegate<Arch>(ranked, scratch);
    return ranked.digits;
  }

  template <arrangement To, class Problem>
  COOP_DEVICE static void move(Problem& problem, const thread_data<int, Problem::items>& ranks,
                               cuda::std::byte* scratch) {
    detail::rearrange_in_scratch<arrangement::ranked, To>(problem.team, problem.keys, ranks, scratch);
    if constexpr (Problem::has_values) {
      detail::rearrange_in_scratch<arrangement::ranked, To>(problem.team, problem.values, ranks, scratch);
    }
  }
};

}  // namespace coop::providers
