#pragma once

#include <coop/backends/steps/count_before.cuh>
#include <coop/backends/steps/delegate.cuh>
#include <coop/backends/steps/gather.cuh>
#include <coop/registry/families/topk.hpp>

namespace coop {
namespace detail {

template <class Problem>
class feeding {
  using team = typename Problem::team_type;
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;
  static constexpr int items = Problem::items;
  static constexpr int kept_items = Problem::kept_items;
  static constexpr int room = kept_items * team::size;
  static constexpr int tile_k = min_of(Problem::most_k, items* team::size);
  static constexpr int tile_results = ceil_div(tile_k, team::size);
  static constexpr bool may_overflow = items * team::size > Problem::most_k;

  template <int Items, topk_traits Traits>
  using selection =
      topk_problem<team, key, value, Items, typename Problem::order_type, Traits, typename Problem::registry>;
  using tile_selection = selection<items, topk_traits{tile_k, tile_results, true, Problem::partial}>;
  using kept_selection = selection<kept_items, topk_traits{Problem::most_k, kept_items, true, true}>;

  using key_tile = shared_tile<key, team, kept_items>;
  using value_tile = shared_tile<value, team, kept_items>;
  static constexpr cuda::std::size_t tiles_bytes = key_tile::bytes() + (Problem::has_values ? value_tile::bytes() : 0);

 public:
  static constexpr cuda::std::size_t scratch_bytes =
      max_of(tiles_bytes + count_before_bytes<team>,
             max_of(may_overflow ? step_bytes<tile_selection> : 0, step_bytes<kept_selection>));

  template <architecture Arch>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    auto& kept = *problem.kept;
    const int first = problem.team.rank() * items;
    const auto passes = make_items<items>([&](int index) {
      return (!Problem::partial || first + index < problem.valid_items) &&
             (!kept.has_bar || problem.order(problem.keys[index], kept.bar));
    });
    word own = 0;
    COOP_UNROLL
    for (int index = 0; index < items; ++index) own += passes[index] ? 1 : 0;
    const auto counted = count_before<Arch, true>(problem.team, own, scratch + tiles_bytes);
    const auto total = static_cast<int>(counted.total);

    if (total == 0) {
      problem.team.sync();
    } else if (!may_overflow || total <= room - kept.count) {
      append(problem, problem.keys, problem.values, passes, static_cast<int>(counted.value), total, scratch);
    } else if constexpr (may_overflow) {
      problem.team.sync();
      append_best<Arch>(problem, scratch);
    }
    if (kept.count > room - Problem::most_k || (!kept.has_bar && kept.count >= problem.k))
      prune<Arch>(problem, scratch);
  }

 private:
  /// Puts the items that pass behind the candidates. `before` of the `total` are in earlier threads.
  template <int Items>
  COOP_DEVICE static void append(Problem& problem, const thread_data<key, Items>& keys,
                                 const thread_data<value, Items>& values, const thread_data<bool, Items>& passes,
                                 int before, int total, cuda::std::byte* scratch) {
    auto& kept = *problem.kept;
    const key_tile new_keys{problem.team, scratch};
    const value_tile new_values{problem.team, scratch + key_tile::bytes()};
    int place = kept.count + before;
    COOP_UNROLL
    for (int index = 0; index < Items; ++index) {
      if (!passes[index]) continue;
      new_keys.write(place, keys[index]);
      if constexpr (Problem::has_values) new_values.write(place, values[index]);
      ++place;
    }
    problem.team.sync();
    COOP_UNROLL
    for (int index = 0; index < kept_items; ++index) {
      const int position = (problem.team.rank() * kept_items) + index;
      if (position < kept.count || position >= kept.count + total) continue;
      kept.keys[index] = new_keys.read(position);
      if constexpr (Problem::has_values) kept.values[index] = new_values.read(position);
    }
    kept.count += total;
    problem.team.sync();
  }

  /// For a tile in which too many pass. They are more than k, and there is always room for k.
  template <architecture Arch>
  COOP_DEVICE static void append_best(Problem& problem, cuda::std::byte* scratch) {
    tile_selection best{problem.team, problem.keys, problem.values, problem.order, problem.valid_items, problem.k};
    delegate<Arch>(best, scratch);
    const int first = problem.team.rank() * tile_results;
    append(problem, best.best_keys, best.best_values,
           make_items<tile_results>([&](int index) { return first + index < problem.k; }), first, problem.k, scratch);
  }

  /// Keeps only the best k candidates, and makes the last of them the bar.
  template <architecture Arch>
  COOP_DEVICE static void prune(Problem& problem, cuda::std::byte* scratch) {
    auto& kept = *problem.kept;
    kept_selection best{problem.team, kept.keys, kept.values, problem.order, kept.count, problem.k};
    delegate<Arch>(best, scratch);
    const auto last = static_cast<unsigned>(problem.k - 1);
    kept = {best.best_keys, best.best_values, problem.k, true,
            from_rank(problem.team, item_at(best.best_keys, last % kept_items), last / kept_items, scratch)};
    problem.team.sync();
  }
};

}  // namespace detail

namespace providers {

/// Appends the items that beat the bar to the candidates, and prunes those with the registry's top-k when they fill up.
struct filtered_feed {
  using family = topk_feed_family;
  static constexpr team_kind teams = team_kind::lanes | team_kind::warps | team_kind::block;
  static constexpr architecture_range architectures{};

  template <class Problem>
  static constexpr bool serves = true;

  template <class Problem>
  static constexpr cuda::std::size_t scratch_bytes = detail::feeding<Problem>::scratch_bytes;

  template <architecture Arch, class Problem>
  COOP_DEVICE static void run(Problem& problem, cuda::std::byte* scratch) {
    detail::feeding<Problem>::template run<Arch>(problem, scratch);
  }
};

}  // namespace providers
}  // namespace coop
