// A sort of a whole array, as the simplest list of ranges.
#pragma once

#include <coop/backends/device_sort/digit_plan.cuh>
#include <coop/backends/device_sort/sample_plan.cuh>
#include <coop/backends/device_sort/staging.cuh>

namespace coop::detail {

enum class sort_way : unsigned char { merges, splitters, digits };

template <sort_way Way, architecture Arch, class Problem>
void enqueue_whole_array(const Problem& problem, kernel_chain& chain) {
  using kind = typename Problem::kind;
  const int64_t count = problem.count.bound;
  staging<Problem> staged{problem, chain};
  const auto work_with = [&](const bucket_sink& sink, sort_counters* counters) -> range_work<kind> {
    const range_list whole{{problem.count}, partition_chunk_items<kind, Arch>(count)};
    return {problem.team, whole, range_bounds::of(whole.rows), staged.places, problem.order, sink, counters};
  };

  staged.copy_in(chain);
  if constexpr (Way == sort_way::digits) {
    if (digit_passes_for(problem.order.bits(), staged.first, staged.places.is_in_place()) > 1) staged.take_spare(chain);
    bucket_sink unused{};
    unused.from = staged.first;
    enqueue_digit_passes<Arch>(work_with(unused, nullptr), chain);
  } else if (count <= tile_shape<typename kind::policies, Arch>::size) {
    enqueue_tile_sorts<Arch, kind>(chain, {{problem.count}, staged.first}, 1, staged.places, problem.order);
  } else {
    constexpr int64_t longest_merged = finishing<kind, Arch>::one_pass_items;
    const partition_levels levels{range_bounds::of({problem.count}), longest_merged, kind::policies::on(Arch)};
    const finishing<kind, Arch> last{chain, staged.first, count, Way == sort_way::merges ? 1 : levels.most_buckets(),
                                     longest_merged};
    staged.take_spare(chain);
    if constexpr (Way == sort_way::merges) {
      enqueue_clearing<kind>(chain, last.counters);
      enqueue_merging(work_with(last.sink, last.counters), chain);
    } else {
      enqueue_sampled_partitions<Arch>(work_with(last.sink, last.counters), chain, true);
    }
    last.enqueue(chain, staged.places, problem.order);
  }
  staged.copy_out(chain);
}

}  // namespace coop::detail
