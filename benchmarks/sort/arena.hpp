// The GPU side of the sorts' races: it holds a case's input, checks each contender on it, and times launches.
#pragma once

#include <cstdint>
#include <functional>

#include "contest.hpp"
#include "inputs.hpp"

namespace bench {

enum class setting : unsigned char {
  registers,  ///< The GPU is full, and fresh keys are made in registers.
  cached,     ///< The GPU is full, and fresh keys are read from a pool that stays in the caches.
  memory,     ///< Each tile is loaded from memory, sorted once and stored.
  latency,    ///< One block has the GPU to itself.
};

class arena {
 public:
  /// Loads an input, and sorts it on the host for `is_correct`.
  void prepare(const sort_case& contested, distribution shape);
  [[nodiscard]] bool is_correct(const contender& entrant) const;

  /// Seconds for `reported_items` keys or, as a latency, for one call.
  [[nodiscard]] double time(const contender& entrant, setting how) const;

 private:
  template <class Key>
  void prepare_keys(distribution shape);
  void launch(const contender& entrant, unsigned blocks, unsigned input_blocks, int rounds, bool reloads) const;

  sort_case case_{};
  unsigned pool_blocks_ = 0;
  std::function<bool(const contender&)> accepts_output_;
};

}  // namespace bench
