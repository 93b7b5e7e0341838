// The door to the caches of global memory.
#pragma once

#include <coop/backends/hardware/kernel.cuh>
#include <coop/registry/policy.hpp>

namespace coop::hardware {

/// `Unit` is an unsigned integer or `uint4`.
template <cache_hint Hint, class Unit>
COOP_DEVICE Unit load(const Unit* address) {
#if !defined(COOP_EMULATOR)
  if constexpr (Hint == cache_hint::l2_only) return __ldcg(address);
  if constexpr (Hint == cache_hint::streaming) return __ldcs(address);
#endif
  return *address;
}

inline constexpr int cache_line_bytes = 128;

COOP_DEVICE void prefetch_to_l2([[maybe_unused]] const void* address) {
#if !defined(COOP_EMULATOR)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace coop::hardware
