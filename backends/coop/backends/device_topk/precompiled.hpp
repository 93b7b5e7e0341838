// Top-k for code with no CUDA compiler: a provider erases a problem's types and calls into libcoop.a.
#pragma once

#include <coop/backends/device_sort/precompiled.hpp>
#include <coop/registry/families/device_topk.hpp>

namespace coop {
namespace detail {

/// A top-k of any built-in key that is as wide as `Bits`. The members are as in `device_topk_problem`.
template <class Bits>
struct erased_topk {
  erased_sort<Bits> items;
  device_count k;
  Bits padding;
  bool is_sorted;
  bool values_are_positions;

  [[nodiscard]] std::size_t scratch_bytes() const;
  void run(std::byte* scratch) const;
};

}  // namespace detail

namespace providers {

struct precompiled_topk : detail::erasing_provider<topk_family, precompiled_topk> {
  template <class Problem, class Bits = detail::unsigned_of_size<sizeof(typename Problem::key_type)>>
  static detail::erased_topk<Bits> erase(const Problem& problem) {
    return {detail::erase_sort(problem), problem.k, problem.order.last_bits, Problem::is_sorted,
            problem.values_are_positions};
  }
};

}  // namespace providers
}  // namespace coop
