// CUDA's keywords and common intrinsics on the emulator, so that ordinary kernels compile unchanged.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstring>
#include <type_traits>
#include <utility>

#include <coop/backends/emulator/keywords.hpp>
#include <coop/backends/emulator/scheduler.hpp>

namespace coop::emulator {

inline bool was_present(const meeting& met, int lane) { return ((met.present >> lane) & 1U) != 0; }

inline std::uint64_t value_of_lane(const meeting& met, int source) {
  return was_present(met, source) ? met.values[source] : poison();
}

template <class Test>
std::uint32_t lanes_where(const meeting& met, Test test) {
  std::uint32_t lanes = 0;
  for (int lane = 0; lane < 32; ++lane) lanes |= was_present(met, lane) && test(met.values[lane]) ? 1U << lane : 0;
  return lanes;
}

inline std::uint64_t lanes_set(const meeting& met, int /*argument*/) {
  return lanes_where(met, [](std::uint64_t value) { return value != 0; });
}

inline std::uint64_t lanes_matching(const meeting& met, int own) {
  return lanes_where(met, [&](std::uint64_t value) { return value == met.values[own]; });
}

inline constexpr warp_operation warp_sync{"__syncwarp", lanes_set};
inline constexpr warp_operation warp_vote{"vote", lanes_set};
inline constexpr warp_operation warp_shuffle{"shuffle", value_of_lane};
inline constexpr warp_operation warp_match{"match", lanes_matching};

template <class T, class Combine>
inline constexpr warp_operation warp_reduction{"reduction", [](const meeting& met, int /*argument*/) -> std::uint64_t {
                                                 const int first = std::countr_zero(met.present);
                                                 auto total = static_cast<T>(met.values[first]);
                                                 for (int lane = first + 1; lane < 32; ++lane) {
                                                   if (was_present(met, lane))
                                                     total = Combine{}(total, static_cast<T>(met.values[lane]));
                                                 }
                                                 return static_cast<std::uint64_t>(total);
                                               }};

template <class Combine, class T>
T reduce_lanes(std::uint32_t mask, T value) {
  return static_cast<T>(meet_lanes(mask, warp_reduction<T, Combine>, static_cast<std::uint64_t>(value), 0));
}

template <class T>
std::uint64_t bits_of(T value) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return bits;
}

/// The value of lane `offset` of this lane's segment of `width` lanes, or its own if that is outside the segment.
template <class T>
T shuffle(std::uint32_t mask, T value, int offset, int width) {
  const int source = offset < 0 || offset >= width ? lane() : (lane() & -width) + offset;
  const std::uint64_t bits = meet_lanes(mask, warp_shuffle, bits_of(value), source);
  std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

/// Fibers never overlap, so any update is atomic. Yielding first varies the order in which updates land.
template <class T, class Combine>
T atomic_update(T* address, std::type_identity_t<T> operand, Combine combine) {
  yield();
  return std::exchange(*address, combine(*address, operand));
}

struct lesser {
  template <class T>
  T operator()(T left, T right) const {
    return std::min(left, right);
  }
};

struct greater {
  template <class T>
  T operator()(T left, T right) const {
    return std::max(left, right);
  }
};

}  // namespace coop::emulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are CUDA's names
inline constexpr int warpSize = 32;

inline int __syncthreads_count(int flag, std::source_location site = std::source_location::current()) {
  return coop::emulator::meet_block(flag != 0, site);
}
inline int __syncthreads_or(int flag, std::source_location site = std::source_location::current()) {
  return static_cast<int>(__syncthreads_count(flag, site) != 0);
}
inline int __syncthreads_and(int flag, std::source_location site = std::source_location::current()) {
  return static_cast<int>(__syncthreads_count(static_cast<int>(flag == 0), site) == 0);
}
inline void __syncthreads(std::source_location site = std::source_location::current()) { __syncthreads_count(0, site); }
inline void __threadfence() { coop::emulator::yield(); }
inline void __threadfence_block() { coop::emulator::yield(); }
[[noreturn]] inline void __trap() { coop::emulator::fail("trap"); }

inline void __syncwarp(unsigned mask = ~0U) { coop::emulator::meet_lanes(mask, coop::emulator::warp_sync, 0, 0); }
inline unsigned __ballot_sync(unsigned mask, int flag) {
  return static_cast<unsigned>(coop::emulator::meet_lanes(mask, coop::emulator::warp_vote, flag, 0));
}
inline int __any_sync(unsigned mask, int flag) { return static_cast<int>(__ballot_sync(mask, flag) != 0); }
inline int __all_sync(unsigned mask, int flag) {
  return static_cast<int>(__ballot_sync(mask, static_cast<int>(flag == 0)) == 0);
}
/// Lanes are never in step here, which CUDA allows.
inline unsigned __activemask() { return 1U << coop::emulator::lane(); }

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
  return coop::emulator::shuffle(mask, value, source & (width - 1), width);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  return coop::emulator::shuffle(mask, value, (coop::emulator::lane() % width) - static_cast<int>(delta), width);
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  return coop::emulator::shuffle(mask, value, (coop::emulator::lane() % width) + static_cast<int>(delta), width);
}
/// It reaches earlier segments, but not later ones.
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_bits, int width = warpSize) {
  const int own = coop::emulator::lane();
  return coop::emulator::shuffle(mask, value, (own ^ lane_bits) > (own | (width - 1)) ? own : own ^ lane_bits,
                                 warpSize);
}
template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  namespace emulator = coop::emulator;
  return static_cast<unsigned>(
      emulator::meet_lanes(mask, emulator::warp_match, emulator::bits_of(value), emulator::lane()));
}
template <std::integral T>
T __reduce_add_sync(unsigned mask, T value) {
  return coop::emulator::reduce_lanes<std::plus<>>(mask, value);
}
template <std::integral T>
T __reduce_min_sync(unsigned mask, T value) {
  return coop::emulator::reduce_lanes<coop::emulator::lesser>(mask, value);
}
template <std::integral T>
T __reduce_max_sync(unsigned mask, T value) {
  return coop::emulator::reduce_lanes<coop::emulator::greater>(mask, value);
}

inline unsigned __reduce_and_sync(unsigned mask, unsigned value) {
  return coop::emulator::reduce_lanes<std::bit_and<>>(mask, value);
}
inline unsigned __reduce_or_sync(unsigned mask, unsigned value) {
  return coop::emulator::reduce_lanes<std::bit_or<>>(mask, value);
}
inline unsigned __reduce_xor_sync(unsigned mask, unsigned value) {
  return coop::emulator::reduce_lanes<std::bit_xor<>>(mask, value);
}

inline unsigned atomicInc(unsigned* address, unsigned last) {
  return coop::emulator::atomic_update(address, last,
                                       [](unsigned old, unsigned top) { return old >= top ? 0 : old + 1; });
}
template <class T>
T atomicAdd(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, std::plus<T>{});
}
template <class T>
T atomicSub(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, std::minus<T>{});
}
template <class T>
T atomicMin(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, coop::emulator::lesser{});
}
template <class T>
T atomicMax(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, coop::emulator::greater{});
}
template <class T>
T atomicAnd(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, std::bit_and<T>{});
}
template <class T>
T atomicOr(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, std::bit_or<T>{});
}
template <class T>
T atomicXor(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, std::bit_xor<T>{});
}
template <class T>
T atomicExch(T* address, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, [](T /*old*/, T value) { return value; });
}
template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> operand) {
  return coop::emulator::atomic_update(address, operand, [&](T old, T value) { return old == expected ? value : old; });
}

inline int __popc(unsigned value) { return std::popcount(value); }
inline int __popcll(unsigned long long value) { return std::popcount(value); }
inline int __clz(int value) { return std::countl_zero(static_cast<unsigned>(value)); }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const std::uint64_t bytes = (std::uint64_t{high} << 32U) | low;
  unsigned chosen = 0;
  for (unsigned place = 0; place < 4; ++place) {
    chosen |= ((bytes >> (8 * ((selectors >> (4 * place)) % 8))) & 0xFFU) << (8 * place);
  }
  return chosen;
}
inline unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>((std::uint64_t{a} * b) >> 32U); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return (a < b ? b - a : a - b) + sum; }
inline int __clzll(long long value) { return std::countl_zero(static_cast<unsigned long long>(value)); }
inline int __ffsll(long long value) {
  return value == 0 ? 0 : std::countr_zero(static_cast<unsigned long long>(value)) + 1;
}
inline int __ffs(int value) { return value == 0 ? 0 : std::countr_zero(static_cast<unsigned>(value)) + 1; }
/// Only upward searches, for a positive `offset`.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  mask &= ~0U << base;
  for (; offset > 1; --offset) mask &= mask - 1;
  return mask == 0 ? ~0U : std::countr_zero(mask);
}
inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
inline int __float_as_int(float value) { return std::bit_cast<int>(value); }
inline float __uint_as_float(unsigned value) { return std::bit_cast<float>(value); }
inline float __int_as_float(int value) { return std::bit_cast<float>(value); }
template <class T>
T __ldg(const T* address) {
  return *address;
}
template <class Left, class Right>
  requires std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right>
auto min(Left left, Right right) {
  return std::min<std::common_type_t<Left, Right>>(left, right);
}
template <class Left, class Right>
  requires std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right>
auto max(Left left, Right right) {
  return std::max<std::common_type_t<Left, Right>>(left, right);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
