// Sorting each run of a problem's threads on its own, with networks.
#pragma once

#include <coop/backends/merge_sort/bitonic_warps.cuh>
#include <coop/backends/merge_sort/padding.cuh>
#include <coop/backends/merge_sort/records.cuh>

namespace coop::detail {

/// Up to here, comparing only neighbours is a cheaper way to be stable than carrying positions.
inline constexpr int most_transposed_items = 16;

template <int RunThreads, class Problem>
inline constexpr cuda::std::size_t sort_runs_bytes =
    bitonic_sort_bytes<RunThreads, typename Problem::team_type, typename record_order<Problem>::record, Problem::items>;

template <int RunThreads, architecture Arch, bool Partial, class Problem>
COOP_DEVICE void sort_runs_bitonically(Problem& problem, cuda::std::byte* scratch) {
  using order = record_order<Problem, Problem::stable, Partial>;
  auto records = order::pack(problem);
  if constexpr (order::by_code && order::size == 1) {
    constexpr bool is_padded = Problem::padded && RunThreads == Problem::team_type::size;
    bitonic_sort<RunThreads, is_padded>(problem.team, records, exchanger<Arch, word_less>{{}}, scratch,
                                        problem.valid_items);
  } else {
    bitonic_sort<RunThreads>(problem.team, records, exchanger<Arch, order>{order{problem}}, scratch);
  }
  if constexpr (RunThreads > warp_size) problem.team.sync();
  order::unpack(records, problem);
}

/// Within a thread every record's position is known without carrying it.
template <architecture Arch, class Problem>
COOP_DEVICE void sort_threads_in_place(Problem& problem) {
  using order = record_order<Problem, false, false>;
  using network = cuda::std::conditional_t<Problem::stable, transposition_network, sorting_network>;
  auto records = order::pack(problem);
  exchanger<Arch, order>{order{problem}}.template run<network>(
      records, Problem::partial ? problem.valid_items - problem.position(0) : Problem::items);
  order::unpack(records, problem);
}

/// Solves the problem for each run of `RunThreads` threads. The runs of a partial problem are at most a warp.
template <int RunThreads, architecture Arch, class Problem>
COOP_DEVICE void sort_runs(Problem& problem, cuda::std::byte* scratch) {
  [[maybe_unused]] const int run_start = (problem.team.rank() & -RunThreads) * Problem::items;
  if constexpr (Problem::partial) {
    if (run_start >= problem.valid_items) return;
    // Invalid items take a valid key, so that the order can be asked without a branch and never sees any other.
    const auto valid_key = run_of<RunThreads>(problem.team).shuffle(problem.keys[0], 0);
    COOP_UNROLL
    for (int index = 0; index < Problem::items; ++index) {
      if (!problem.is_valid(index)) problem.keys[index] = valid_key;
    }
  }

  if constexpr (RunThreads == 1 && (Problem::stable ? Problem::items <= most_transposed_items : Problem::partial)) {
    sort_threads_in_place<Arch>(problem);
  } else if constexpr (Problem::partial && RunThreads == warp_size && spans_warps<typename Problem::team_type>) {
    // All of a team's warps but one are full or empty, and a full one is cheaper to sort.
    if (run_start + (RunThreads * Problem::items) <= problem.valid_items) {
      sort_runs_bitonically<RunThreads, Arch, false>(problem, scratch);
    } else {
      sort_runs_bitonically<RunThreads, Arch, true>(problem, scratch);
    }
  } else {
    sort_runs_bitonically<RunThreads, Arch, Problem::partial>(problem, scratch);
  }
}

template <int RunThreads, class Problem>
using run_padding = padding<run_team_of<RunThreads, typename Problem::team_type>,
                            typename record_order<Problem, false, false>::record, Problem::items>;

template <int RunThreads, class Problem>
inline constexpr cuda::std::size_t sort_padded_runs_bytes =
    max_of(run_padding<RunThreads, Problem>::scratch_bytes * (Problem::team_type::grain / RunThreads),
           bitonic_sort_bytes<RunThreads, typename Problem::team_type,
                              typename record_order<Problem, false, false>::record, Problem::items>);

/// The same for a partial problem that need not be stable, at the price of a full one. A run is at most a warp, or
/// else the whole team.
template <int RunThreads, architecture Arch, class Problem>
COOP_DEVICE void sort_padded_runs(Problem& problem, cuda::std::byte* scratch) {
  using order = record_order<Problem, false, false>;
  using padding_type = run_padding<RunThreads, Problem>;
  const int run_index = RunThreads == Problem::team_type::size ? 0 : problem.team.rank() / RunThreads;
  const int valid_items = problem.valid_items - (run_index * RunThreads * Problem::items);
  if (valid_items > 0) {
    const auto run = run_of<RunThreads>(problem.team);
    auto records = order::pack(problem);
    padding_type padded{run, valid_items, scratch + (run_index * padding_type::scratch_bytes)};
    padded.template add<Arch>(records, order{problem});
    bitonic_sort<RunThreads, /*Padded=*/true>(run, records, exchanger<Arch, order>{order{problem}}, scratch,
                                              valid_items);
    padded.remove(records);
    order::unpack(records, problem);
  }
  if constexpr (RunThreads != Problem::team_type::size) problem.team.sync();
}

}  // namespace coop::detail
