#pragma once

#include <coop/backends/steps/team_reduce.cuh>
#include <coop/backends/topk/fetch.cuh>

namespace coop::providers {

/// Reduces to the best code, then to its first position, once for each result.
struct repeated_best {
  using family = topk_family;
  static constexpr team_kind teams = teams_in_warp | teams_across_warps | team_kind::cluster;
  static constexpr architecture_range architectures{};
  static constexpr const char* needs =
      "built-in keys of at most 8 bytes in their own order, and k of 1 or, in lanes with no scratch, at most 8";

  template <class Problem>
  static constexpr bool serves =
      detail::has_short_codes<Problem> &&
      Problem::traits.most_k <= (has_scratch<typename Problem::team_type> ? 1 : 8) && Problem::items <= 32;

  template <class Team, class T>
  static constexpr cuda::std::size_t reduce_bytes =
      detail::team_reduce_bytes<Team, T, builtin_operator<operation::least, T>>();

  template <class Problem, class Team = typename Problem::team_type>
  static constexpr cuda::std::size_t scratch_bytes = detail::max_of(
      reduce_bytes<Team, detail::word> + reduce_bytes<Team, detail::register_code<typename Problem::order_type>>,
      detail::fetch_bytes<Problem>);

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    using detail::word;
    using team_type = typename Problem::team_type;
    constexpr int results = Problem::traits.result_items;
    const team_type& team = problem.team;
    const word first = team.rank() * Problem::items;
    auto codes = detail::codes_of(problem);
    using code = typename decltype(codes)::value_type;
    auto* code_scratch = detail::scratch_after(team, scratch, reduce_bytes<team_type, word>);

    word taken = 0;
    thread_data<int, results> positions{};
    COOP_UNROLL
    for (int round = 0; round < Problem::traits.most_k; ++round) {
      if (round > 0 && round >= problem.k) break;
      const code best = least_in<Arch>(team, detail::least_of(codes), code_scratch);
      word equal = 0;
      COOP_UNROLL
      for (int index = 0; index < Problem::items; ++index) equal |= codes[index] == best ? 1U << index : 0;
      equal &= ~taken;
      const word position = least_in<Arch>(team, equal == 0 ? ~0U : first + hardware::lowest_one(equal), scratch);
      if (Problem::traits.most_k == 1 || team.rank() == round / results)
        positions[round % results] = static_cast<int>(position);
      COOP_UNROLL
      for (int index = 0; index < Problem::items; ++index)
        codes[index] = position - first == word(index) ? ~code{0} : codes[index];
      if (position - first < Problem::items) taken |= 1U << (position - first);
    }

    if constexpr (!team_in_warp<team_type>) team.sync();
    problem.best_keys = detail::gather<typename Problem::key_type>(team, problem.keys, positions, scratch);
    detail::fetch_values(problem, positions, scratch);
  }

 private:
  template <architecture Arch, class Team, class T>
  COOP_DEVICE static T least_in(const Team& team, T own, cuda::std::byte* scratch) {
    return detail::team_reduce<Arch, true, false>(team, own, builtin_operator<operation::least, T>{}, team.members(),
                                                  scratch);
  }
};

}  // namespace coop::providers
