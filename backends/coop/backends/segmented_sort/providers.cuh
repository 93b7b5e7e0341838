// The providers of the segmented sort.
#pragma once

#include <coop/backends/device_sort/providers.cuh>
#include <coop/backends/segmented_sort/gathering.cuh>
#include <coop/backends/segmented_sort/plan.cuh>

namespace coop::providers {

/// Gives each segment the smallest group that holds it, and the longer ones to the registry's route.
struct binned_segments : detail::chained_provider<segmented_sort_family, binned_segments> {
  static constexpr const char* needs = "arrays of keys and values of at most 32 bytes";

  template <class Problem>
  static constexpr bool serves =
      has_small_items<Problem> &&
      std::is_same_v<typename Problem::sort_type, device_sort_problem<typename Problem::kind>>;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::segments_plan<Problem, Arch> plan{problem, chain};
    problem.layout.is_rows ? plan.enqueue_rows() : plan.enqueue_segments();
  }
};

/// Sorts positions through the registry, then fetches the items.
struct gathered_segments : detail::chained_provider<segmented_sort_family, gathered_segments> {
  static constexpr const char* needs = "large items or iterators";

  template <class Problem>
  static constexpr bool serves = !binned_segments::serves<Problem>;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::segment_gathering<Problem, Arch>::enqueue(problem, chain);
  }
};

}  // namespace coop::providers
