// The door to the caches of global memory.
#pragma once

#include <coop/backends/hardware/kernel.cuh>
#include <coop/registry/policy.hpp>

namespace coop::hardware {

/// `Unit` is an unsigned integer or `uint4`.
template <cache_hint Hint, class Unit>
COOP_DEVICE Unit load(const Unit* address) {
#if defined(COOP_EMULATOR)
  if (emulator::history != nullptr) ++emulator::history->loads_by_hint[static_cast<int>(Hint)];
#else
  if constexpr (Hint == cache_hint::l2_only) return __ldcg(address);
  if constexpr (Hint == cache_hint::streaming) return __ldcs(address);
#endif
  return *address;
}

/// Tells the compiler where `address` points, which it forgets once that was chosen at run time.
template <class T>
COOP_DEVICE T* in_global_memory(T* address) {
#if defined(__CUDA_ARCH__)
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

inline constexpr int cache_line_bytes = 128;

COOP_DEVICE void prefetch_to_l2([[maybe_unused]] const void* address) {
#if !defined(COOP_EMULATOR)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace coop::hardware
