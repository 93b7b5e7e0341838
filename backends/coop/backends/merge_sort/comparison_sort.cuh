// The comparison sort that the providers share: simplify the problem, sort runs with the network, merge the runs.
#pragma once

#include <coop/backends/merge_sort/merge_path.cuh>
#include <coop/backends/merge_sort/sort_runs.cuh>
#include <coop/registry/order.hpp>

namespace coop::detail {

/// Another problem on the same team and tile.
template <class Problem, class Key, class Value, class Order, sort_traits Traits>
using restated = merge_sort_problem<typename Problem::team_type, Key, Value, Problem::items, Order, Traits,
                                    typename Problem::registry>;

/// Keys can be replaced by their codes and restored from them, unless stability must hold between different codes.
template <class Problem>
concept sortable_as_codes =
    coded_order<typename Problem::order_type> && (Problem::order_type::ties_are_identical || !Problem::stable);

/// Codes narrower than a register are widened to one.
template <class Order>
using register_code = unsigned_of_size<max_of(sizeof(typename Order::code), sizeof(word))>;

/// Replaces keys by codes. Invalid items get the greatest code, and stability keeps them behind real keys that have it.
template <class Problem>
struct as_codes {
  using code = register_code<typename Problem::order_type>;
  using simpler = restated<Problem, code, typename Problem::value_type, code_order,
                           sort_traits{.stable = Problem::has_values && (Problem::stable || Problem::partial),
                                       .values_are_positions = Problem::values_are_positions,
                                       .padded = Problem::partial && !Problem::has_values}>;
  static constexpr cuda::std::size_t scratch_bytes = 0;

  COOP_DEVICE static simpler simplify(const Problem& problem) {
    const auto codes = make_items<Problem::items>([&](int index) {
      return problem.is_valid(index) ? code{problem.order.encode(problem.keys[index])} : ~code{0};
    });
    return {problem.team,
            codes,
            problem.values,
            {},
            simpler::padded ? problem.valid_items : problem.team.members() * Problem::items};
  }

  COOP_DEVICE static void restore(Problem& problem, const simpler& solved, cuda::std::byte* /*scratch*/) {
    problem.keys = make_items<Problem::items>([&](int index) {
      return problem.order.decode(static_cast<typename Problem::order_type::code>(solved.keys[index]));
    });
    problem.values = solved.values;
  }
};

/// Replaces values by positions, so that the values move once.
template <class Problem>
struct as_positions {
  using key = typename Problem::key_type;
  using simpler = restated<Problem, key, int, typename Problem::order_type,
                           sort_traits{Problem::stable, Problem::partial, /*values_are_positions=*/true}>;
  static constexpr cuda::std::size_t scratch_bytes = gather_bytes<typename Problem::team_type, Problem::items, key>;

  COOP_DEVICE static simpler simplify(const Problem& problem) {
    return {problem.team, problem.keys, blocked_positions<Problem::items>(problem.team), problem.order,
            problem.valid_items};
  }

  COOP_DEVICE static void restore(Problem& problem, const simpler& solved, cuda::std::byte* scratch) {
    problem.keys = solved.keys;
    problem.values = gather<key>(problem.team, problem.values, solved.values, scratch);
  }
};

/// Whether a sort may use shared memory within a warp, or must keep everything in registers there.
enum class lane_memory : unsigned char { shared, none };

template <class Problem>
concept has_opaque_order = !record_order<Problem>::by_code && !sortable_as_codes<Problem>;

/// A partial tile that need not be stable is padded, which spares its records their positions.
template <class Problem>
concept pads_tail = has_opaque_order<Problem> && Problem::partial && !Problem::stable;

/// A network pays for stability and for invalid items in each of its many comparisons, while a merge gets both free.
/// With enough items a thread to spread a merge's search over, merging from single threads up is then cheaper.
template <class Problem>
concept merges_from_threads = has_opaque_order<Problem> && Problem::stable && Problem::partial && Problem::items >= 5;

/// Whether more than one word would have to travel with each key.
template <class Problem>
concept has_heavy_values = (merges_from_threads<Problem> || pads_tail<Problem>
                                ? value_words<Problem>
                                : record_order<Problem>::size - words_in<typename Problem::key_type>) > 1;

/// Solves a problem that cannot be simplified further.
template <class Problem, lane_memory Memory>
struct comparison_sort {
  using team = typename Problem::team_type;
  static constexpr bool pads = Memory == lane_memory::shared && pads_tail<Problem>;
  static constexpr bool tracks_validity = Problem::partial && !pads;
  static constexpr bool has_light_records = record_order<Problem, Problem::stable, tracks_validity>::size == 1;

  static constexpr int run_threads = [] {
    if (team::kind == team_kind::masked_lanes) return warp_size;
    if (Memory == lane_memory::shared && merges_from_threads<Problem>) return 1;
    // Across warps a network beats merging only for records of one word.
    const int longest = power_of_two_factor(team::grain, max_block_threads);
    const bool crosses_warps = has_light_records && widest_lanes<team> == warp_size && (!pads || longest == team::size);
    return crosses_warps ? longest : widest_lanes<team>;
  }();
  static constexpr cuda::std::size_t scratch_bytes =
      max_of(pads ? sort_padded_runs_bytes<run_threads, Problem> : sort_runs_bytes<run_threads, Problem>,
             merge_runs_bytes<run_threads, Problem>);

  template <architecture Arch>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    if constexpr (pads) {
      sort_padded_runs<run_threads, Arch>(problem, scratch);
    } else {
      sort_runs<run_threads, Arch>(problem, scratch);
    }
    if constexpr (!is_one_run<run_threads, team>) merge_runs<run_threads, Arch>(problem, scratch);
  }
};

template <class Problem, lane_memory Memory, class Simplification>
struct simplified_sort {
  using simpler_sort = comparison_sort<typename Simplification::simpler, Memory>;
  static constexpr cuda::std::size_t scratch_bytes = max_of(Simplification::scratch_bytes, simpler_sort::scratch_bytes);

  template <architecture Arch>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    auto simpler = Simplification::simplify(problem);
    simpler_sort::template run<Arch>(simpler, scratch);
    Simplification::restore(problem, simpler, scratch);
  }
};

template <sortable_as_codes Problem, lane_memory Memory>
struct comparison_sort<Problem, Memory> : simplified_sort<Problem, Memory, as_codes<Problem>> {};

template <has_heavy_values Problem, lane_memory Memory>
  requires(Memory == lane_memory::shared && !sortable_as_codes<Problem>)
struct comparison_sort<Problem, Memory> : simplified_sort<Problem, Memory, as_positions<Problem>> {};

}  // namespace coop::detail
