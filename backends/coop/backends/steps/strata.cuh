// Sampling one random position from each of several equal stretches of a range, so that no period can hide from it.
#pragma once

#include <coop/backends/steps/words.cuh>

namespace coop::detail {

class strata {
 public:
  COOP_DEVICE strata(cuda::std::int64_t count, word stretches) : count_{count}, width_{~word{0} / stretches} {}

  [[nodiscard]] COOP_DEVICE cuda::std::int64_t position_in(word stretch, word seed = 0) const {
    word hash = (stretch + seed + static_cast<word>(count_)) * 0x9E3779B1U;
    hash = (hash ^ (hash >> 15U)) * 0x85EBCA77U;
    const word fraction = (stretch * width_) + hardware::multiply_high(hash, width_);
    return (fraction * (count_ >> 32U)) + hardware::multiply_high(fraction, static_cast<word>(count_));
  }

 private:
  cuda::std::int64_t count_;
  word width_;  ///< Of a stretch, as a fraction of the range in 32 bits.
};

}  // namespace coop::detail
