// One input of a workload, on which calls are checked and timed. All trials share their memory.
#pragma once

#include "../distributions.hpp"
#include "contest.hpp"

namespace bench::device_sort {

struct trial {
  workload work;
  std::int64_t count;
  distribution shape;
  const std::uint32_t* segment_of = nullptr;  ///< Each item's, on the GPU, if the sort is segmented.

  [[nodiscard]] std::size_t data_bytes() const;
  [[nodiscard]] bool fits_gpu() const;
  [[nodiscard]] std::size_t scratch_bytes(entry sort) const;

  /// Makes the input, which the two below need.
  void prepare() const;
  [[nodiscard]] bool is_correct(entry sort) const;
  [[nodiscard]] double seconds(entry sort) const;
};

}  // namespace bench::device_sort
