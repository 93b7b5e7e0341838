#pragma once

#include <coop/backends/device_topk/plan.cuh>

namespace coop::providers {

/// Holds short rows in registers, and sifts longer ones against a bar from a sample. It serves any problem.
struct sifted_topk : detail::chained_provider<topk_family, sifted_topk> {
  template <class Problem>
  static constexpr bool serves = true;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::topk_plan<Problem, Arch>{problem, chain}.enqueue();
  }
};

}  // namespace coop::providers
