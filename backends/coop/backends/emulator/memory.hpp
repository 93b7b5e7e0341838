// The emulator's memory. Every allocation starts out poisoned, ends at a page that faults, and has canaries around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace coop::emulator {

/// Null if the host has too little memory.
std::byte* allocate(std::size_t bytes, const char* kind);
/// False if `data` is not an allocation's start.
bool release(void* data);
bool is_device_memory(const void* address);

/// Where `address` lies relative to the allocation next to it, in words.
std::string locate(const void* address);

/// Where a canary has been overwritten, if one has. It is repaired, so that it is reported once.
std::optional<std::string> find_stray_write();

/// Gives the block in `slot`, among those that run together, freshly poisoned shared memory.
void begin_block(int slot, std::size_t dynamic_bytes, std::uint64_t seed);
/// Makes that block's shared memory the one that the following calls mean.
void enter_block(int slot);
std::byte* static_shared(const void* owner, std::size_t bytes);
/// How much of that this block has asked for so far.
std::size_t static_shared_bytes();
std::byte* dynamic_shared();
std::size_t dynamic_shared_bytes();
/// What corresponds to `own` in the block in `slot`, or null if it is neither kind of shared memory above.
std::byte* in_block(const void* own, int slot);

/// Global memory that starts as zeros, and lasts until `end_launch`.
std::byte* static_global(const void* owner, std::size_t bytes);
void end_launch();

}  // namespace coop::emulator
