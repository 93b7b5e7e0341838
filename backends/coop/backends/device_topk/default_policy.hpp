// The policy of a top-k that is not tuned, and what any policy must satisfy.
#pragma once

#include <coop/backends/device_sort/default_policy.hpp>
#include <coop/registry/families/device_topk.hpp>

namespace coop {

constexpr topk_policy default_topk_policy(architecture /*arch*/) {
  return {.threads_per_block = 256,
          .list_bytes = 48 * 1024,
          .blocks_per_multiprocessor = 4,
          .load_modifier = cache_hint::all_levels,
          .longest_in_registers = 4096,
          .longest_in_block = 32768,
          .most_split_rows = 192,
          .margin_tenths = 45};
}

namespace detail {

template <class Key, class Value>
struct default_selector<topk_family, Key, Value> {
  constexpr topk_policy operator()(architecture arch) const { return default_topk_policy(arch); }
};

template <auto Policy>
constexpr bool check_policy(family_tag<topk_family> /*tag*/) {
  static_assert(is_within(Policy.threads_per_block, 32, 1024) &&
                    cuda::std::has_single_bit(static_cast<unsigned>(Policy.threads_per_block)),
                "coop: the policy's threads_per_block must be a power of two from 32 to 1024");
  static_assert(is_within(Policy.list_bytes, 24 * Policy.threads_per_block, 384 * Policy.threads_per_block),
                "coop: the policy's list_bytes must be from 24 to 384 for each thread");
  static_assert(is_within(Policy.blocks_per_multiprocessor, 1, 16),
                "coop: the policy's blocks_per_multiprocessor must be from 1 to 16");
  static_assert(Policy.load_modifier <= cache_hint::streaming, "coop: the policy's load_modifier is no cache_hint");
  static_assert(is_within(Policy.longest_in_registers, 0, 4096),
                "coop: the policy's longest_in_registers must be from 0 to 4096");
  static_assert(Policy.longest_in_block >= Policy.longest_in_registers && Policy.longest_in_block > 0,
                "coop: the policy's longest_in_block must be positive, and at least longest_in_registers");
  static_assert(is_within(Policy.most_split_rows, 1, 4096),
                "coop: the policy's most_split_rows must be from 1 to 4096");
  static_assert(is_within(Policy.margin_tenths, 0, 100), "coop: the policy's margin_tenths must be from 0 to 100");
  return true;
}

}  // namespace detail
}  // namespace coop
