// The GPU side of the benchmark: it holds a case's input, checks each contender on it, and times launches.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <coop/testing.cuh>

#include "contest.hpp"
#include "inputs.hpp"

namespace bench {

enum class setting : unsigned char {
  registers,  ///< The GPU is full, and fresh keys are made in registers.
  cached,     ///< The GPU is full, and fresh keys are read from a pool that stays in the caches.
  memory,     ///< Each tile is loaded from memory, sorted once and stored.
  latency,    ///< One block has the GPU to itself.
};

/// Times other than latencies are scaled to this many keys.
inline constexpr std::size_t reported_keys = std::size_t{1} << 24U;

class arena {
 public:
  arena();

  /// Loads an input, and sorts it on the host for `is_correct`.
  void prepare(const sort_case& contested, distribution shape);
  [[nodiscard]] bool is_correct(const contender& entrant) const;

  /// Seconds for `reported_keys` keys or, as a latency, for one call.
  [[nodiscard]] double time(const contender& entrant, setting how) const;

  /// Seconds to copy `bytes` from one place in memory to another, counting reads and writes.
  [[nodiscard]] double floor(std::size_t bytes) const { return static_cast<double>(bytes) * seconds_per_byte_; }

 private:
  template <class Key>
  void prepare_keys(distribution shape);
  void launch(const contender& entrant, unsigned blocks, unsigned input_blocks, int rounds, bool reloads) const;
  [[nodiscard]] static double time_on_device(const std::function<void()>& enqueue);

  coop::testing::buffer<std::byte> keys_in_;
  coop::testing::buffer<std::byte> keys_out_;
  coop::testing::buffer<std::uint32_t> values_in_;
  coop::testing::buffer<std::uint32_t> values_out_;
  int multiprocessors_ = 0;
  double seconds_per_byte_ = 0;

  sort_case case_{};
  unsigned pool_blocks_ = 0;
  std::function<bool()> output_is_sorted_;
};

std::size_t key_bytes(key_kind key);

}  // namespace bench
