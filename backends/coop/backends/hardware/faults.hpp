// How a kernel tells the host of bad input without ending the context: it leaves its stream's mark in host memory.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include <coop/backends/hardware/runtime.hpp>
#include <coop/registry/annotations.hpp>

namespace coop::hardware {

struct fault_report {
  std::uint64_t* slot;
  std::uint64_t mark;

  COOP_DEVICE void send() const { *static_cast<volatile std::uint64_t*>(slot) = mark; }
};

/// Streams share the slots, so that nothing grows with their number. It is null until a call needs it.
inline std::atomic<std::uint64_t*> fault_slots;
inline constexpr std::size_t fault_slot_count = 8191;

inline fault_report report_in(std::uint64_t* slots, cudaStream_t stream) {
  // The built-in handles name another stream on each GPU, and one of them also in each thread.
  static thread_local const char own_thread = 0;
  const bool is_built_in = stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
  const void* identity = stream == cudaStreamPerThread ? static_cast<const void*>(&own_thread)
                         : is_built_in                 ? nullptr
                                                       : static_cast<const void*>(stream);
  const std::uint64_t gpu = is_built_in ? current_device() : 0;
  const std::uint64_t mark = ~(reinterpret_cast<std::uintptr_t>(identity) + (gpu << 56U));
  return {slots + (mark % fault_slot_count), mark};
}

inline fault_report fault_report_for(cudaStream_t stream) {
  static std::uint64_t* const slots = [] {
    void* memory = nullptr;
    check(outside_capture([&] {
            return cudaHostAlloc(&memory, fault_slot_count * sizeof(std::uint64_t),
                                 cudaHostAllocPortable | cudaHostAllocMapped);
          }),
          "allocate memory for reports");
    std::fill_n(static_cast<std::uint64_t*>(memory), fault_slot_count, 0);
    return fault_slots = static_cast<std::uint64_t*>(memory);
  }();
  return report_in(slots, stream);
}

/// Whether a kernel has reported a fault since the last call.
inline bool take_fault(cudaStream_t stream) {
  if (fault_slots == nullptr) return false;
  auto [slot, mark] = report_in(fault_slots, stream);
  return std::atomic_ref{*slot}.compare_exchange_strong(mark, 0);
}

}  // namespace coop::hardware
