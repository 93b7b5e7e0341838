// The emulator's scheduler: one fiber for each thread of a block, run in a seeded random order.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <source_location>
#include <string>
#include <vector>

#include <cuda_runtime.h>

// CUDA's built-in variables. The scheduler sets them at every switch.
// NOLINTBEGIN(readability-identifier-naming)
inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;
// NOLINTEND(readability-identifier-naming)

namespace coop::emulator {

struct launch_config {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes;
  unsigned cluster_blocks;
  bool cooperative;
};

/// Runs `thread` for every thread of a grid. The blocks of a cluster, or all those of a cooperative launch, run
/// together; others run one after another. Throws `coop::error` with a report if the kernel traps, would hang, misuses
/// a barrier or a mask, or accesses memory out of bounds.
void run_grid(const launch_config& config, const std::function<void()>& thread);

/// What kernels have done, for tests of tuning.
struct run_history {
  std::vector<launch_config> launches;
  std::array<std::int64_t, 3> loads_by_hint{};  ///< Indexed by `cache_hint`.
};

/// Launches are recorded only while this is set.
inline run_history* history = nullptr;

/// Seeds the schedule and the poison of the launches that follow. The first seed is `COOP_SEED`, or 0.
void set_seed(std::uint64_t seed);

// The rest is for the running thread.

/// What the lanes that met in a warp operation brought.
struct meeting {
  std::uint32_t present;
  std::array<std::uint64_t, 32> values;
};

struct warp_operation {
  const char* name;
  std::uint64_t (*result)(const meeting& met, int argument);
};

/// Waits for the lanes of `mask` to reach the same operation, and returns this lane's result.
std::uint64_t meet_lanes(std::uint32_t mask, const warp_operation& operation, std::uint64_t value, int argument);

/// Waits for the whole block to reach the same barrier, and returns how many flags were set.
int meet_block(bool flag, std::source_location barrier);

/// Waits for `threads` threads to reach a named barrier, and returns how many flags were set.
int meet_named(int name, int threads, bool flag);
void meet_cluster();
void meet_grid();

/// Sleeps until `holds()`. If that never comes, the report says that the thread waits for `what`.
void wait_until(const char* what, const std::function<bool()>& holds);

/// What corresponds to `own` in the shared memory of the cluster's block `rank`.
void* in_cluster_block(void* own, int rank);

const launch_config& current_launch();

/// Lets other threads run.
void yield();

/// Ends the launch with a report that names this thread.
[[noreturn]] void fail(const std::string& what);

int lane();

/// Random bits, for values that CUDA leaves undefined.
std::uint64_t poison();

/// Whether `address` is in a thread's own stack.
bool is_local(const void* address);

}  // namespace coop::emulator
