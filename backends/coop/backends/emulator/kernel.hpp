// The parts of the kernel door that CUDA's intrinsics do not cover, on the emulator. See hardware/native.cuh.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cuda/std/cstddef>

#include <coop/backends/emulator/intrinsics.hpp>
#include <coop/backends/emulator/memory.hpp>

namespace coop::hardware {

inline int lane_id() { return emulator::lane(); }
[[noreturn]] inline void trap(const char* message) { emulator::fail(message); }
inline std::uint32_t opaque_one() { return 1; }
inline std::uint32_t known_only_now(std::uint32_t value) { return value; }
inline void keep_branch_apart() {}
inline std::uint32_t multiply_add(std::uint32_t a, std::uint32_t b, std::uint32_t c) { return (a * b) + c; }
inline std::uint32_t common_bits(std::uint32_t a, std::uint32_t b, std::uint32_t c) { return a & b & c; }

inline std::uint32_t select(bool flag, std::uint32_t if_set, std::uint32_t otherwise) {
  return flag ? if_set : otherwise;
}
inline std::uint32_t select_product(bool flag, std::uint32_t a, std::uint32_t b, std::uint32_t otherwise) {
  return flag ? a * b : otherwise;
}

inline void add_if(bool flag, int& number, int amount) {
  if (flag) number = static_cast<int>(static_cast<unsigned>(number) + amount);
}

inline std::uint32_t lanes_agreeing(std::uint32_t mask, std::uint32_t value, std::uint32_t bit,
                                    std::uint32_t minus_one) {
  const std::uint32_t set = __ballot_sync(mask, static_cast<int>(value & bit));
  return (value & bit) != 0 ? set : (set * minus_one) - 1;
}

template <bool FromBelow, int Width>
std::uint32_t shuffle_from(std::uint32_t mask, std::uint32_t value, int distance, bool& in_range) {
  const int source = (emulator::lane() % Width) + (FromBelow ? -distance : distance);
  in_range = source >= 0 && source < Width;
  return emulator::shuffle(mask, value, source, Width);
}

template <class Owner, std::size_t Bytes>
cuda::std::byte* static_global() {
  static char identity = 0;
  return reinterpret_cast<cuda::std::byte*>(emulator::static_global(&identity, Bytes));
}

template <class Owner, std::size_t Bytes>
cuda::std::byte* static_shared() {
  static char identity = 0;
  return reinterpret_cast<cuda::std::byte*>(emulator::static_shared(&identity, Bytes));
}

inline bool is_shared(const void* address) {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(emulator::dynamic_shared());
  return offset < emulator::dynamic_shared_bytes() ||
         (!emulator::is_local(address) && !emulator::is_device_memory(address));
}

inline cuda::std::byte* dynamic_shared() { return reinterpret_cast<cuda::std::byte*>(emulator::dynamic_shared()); }
inline std::size_t dynamic_shared_bytes() { return emulator::dynamic_shared_bytes(); }

}  // namespace coop::hardware
