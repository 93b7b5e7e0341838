// The parts of the kernel door that CUDA's intrinsics do not cover, on a GPU. The emulator has its own.
#pragma once

#include <cassert>

#include <cuda/std/cstddef>
#include <cuda/std/cstdint>

#include <coop/registry/provider.hpp>

namespace coop::hardware {

COOP_DEVICE int lane_id() {
  int lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

/// Ends the kernel. Unlike printf before a trap, a failed assertion always gets its message out.
COOP_DEVICE void trap(const char* message) {
  __assert_fail(message, "coop", 0, "a kernel");
  // If the call could return, the compiler would have to treat the rest of the kernel as divergent.
  __trap();
}

/// A one that the optimiser cannot see through, so that multiplying by it stays a multiplication.
COOP_DEVICE cuda::std::uint32_t opaque_one() {
  cuda::std::uint32_t one = 0;
  asm("mov.u32 %0, %%nctaid.z; min.u32 %0, %0, 1;" : "=r"(one));
  return one;
}

/// `value`, but as if it were known only here, so that nothing that depends on it is computed earlier.
COOP_DEVICE cuda::std::uint32_t known_only_now(cuda::std::uint32_t value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// Goes at both ends of a branch of single accesses, which clang would merge with a branch of vectors, losing those.
COOP_DEVICE void keep_branch_apart() {
#if defined(__clang__)
  asm volatile("" ::: "memory");
#endif
}

/// `a * b + c` as one instruction that the optimiser does not regroup with its neighbours.
COOP_DEVICE cuda::std::uint32_t multiply_add(cuda::std::uint32_t a, cuda::std::uint32_t b, cuda::std::uint32_t c) {
  cuda::std::uint32_t result = 0;
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
}

/// `a & b & c` as one instruction, which ptxas does not find where an operand was written under a predicate.
COOP_DEVICE cuda::std::uint32_t common_bits(cuda::std::uint32_t a, cuda::std::uint32_t b, cuda::std::uint32_t c) {
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}

// Written as C++, several choices by one flag become a branch, or repeat the comparison behind the flag.

COOP_DEVICE cuda::std::uint32_t select(bool flag, cuda::std::uint32_t if_set, cuda::std::uint32_t otherwise) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; selp.b32 %0, %2, %0, p; }"
      : "+r"(otherwise)
      : "r"(flag ? 1 : 0), "r"(if_set));
  return otherwise;
}

/// `a * b` if `flag` is set, as one predicated instruction.
COOP_DEVICE cuda::std::uint32_t select_product(bool flag, cuda::std::uint32_t a, cuda::std::uint32_t b,
                                               cuda::std::uint32_t otherwise) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mul.lo.u32 %0, %2, %3; }"
      : "+r"(otherwise)
      : "r"(flag ? 1 : 0), "r"(a), "r"(b));
  return otherwise;
}

COOP_DEVICE void add_if(bool flag, int& number, int amount) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.s32 %0, %0, %2; }" : "+r"(number) : "r"(flag ? 1 : 0), "r"(amount));
}

/// The lanes of `mask` in whose `value` the `bit` is as in this one's. It may name lanes outside the mask too. An
/// opaque `minus_one` makes the multiplier invert the votes.
COOP_DEVICE cuda::std::uint32_t lanes_agreeing(cuda::std::uint32_t mask, cuda::std::uint32_t value,
                                               cuda::std::uint32_t bit, cuda::std::uint32_t minus_one) {
  cuda::std::uint32_t lanes = 0;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; @!p mad.lo.u32 %0, %0, %3, -1; }"
               : "=&r"(lanes)
               : "r"(value & bit), "r"(mask), "r"(minus_one));
  return lanes;
}

/// The value of the lane `distance` below this one, or above it, and whether that is among the same `Width` lanes.
template <bool FromBelow, int Width>
COOP_DEVICE cuda::std::uint32_t shuffle_from(cuda::std::uint32_t mask, cuda::std::uint32_t value, int distance,
                                             bool& in_range) {
  constexpr int segments = (warp_size - Width) << 8U;
  int flag = 0;
  if constexpr (FromBelow) {
    asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %2, %3, %4, %5; selp.s32 %1, 1, 0, p; }"
                 : "=r"(value), "=r"(flag)
                 : "r"(value), "r"(distance), "n"(segments), "r"(mask));
  } else {
    asm volatile("{ .reg .pred p; shfl.sync.down.b32 %0|p, %2, %3, %4, %5; selp.s32 %1, 1, 0, p; }"
                 : "=r"(value), "=r"(flag)
                 : "r"(value), "r"(distance), "n"(segments | (warp_size - 1)), "r"(mask));
  }
  in_range = flag != 0;
  return value;
}

/// This block's area for `Owner`. Each pair of arguments names a separate area.
template <class Owner, cuda::std::size_t Bytes>
COOP_DEVICE cuda::std::byte* static_shared() {
  __shared__ __align__(scratch_alignment) cuda::std::byte area[Bytes];
  return area;
}

/// The same in global memory, for all launches together. It starts as zeros.
template <class Owner, cuda::std::size_t Bytes>
COOP_DEVICE cuda::std::byte* static_global() {
  alignas(scratch_alignment) static cuda::std::byte area[Bytes];
  return area;
}

/// Not `__isShared`, which nvcc 13.0 folds to false for a pointer that is chosen among shared ones at run time.
COOP_DEVICE bool is_shared(const void* address) {
  int shared = 0;
  asm("{ .reg .pred p; isspacep.shared p, %1; selp.s32 %0, 1, 0, p; }" : "=r"(shared) : "l"(address));
  return shared != 0;
}

COOP_DEVICE cuda::std::byte* dynamic_shared() {
  extern __shared__ __align__(scratch_alignment) cuda::std::byte coop_dynamic_shared[];
  return coop_dynamic_shared;
}

COOP_DEVICE cuda::std::size_t dynamic_shared_bytes() {
  cuda::std::uint32_t bytes = 0;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}

}  // namespace coop::hardware
