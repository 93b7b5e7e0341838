// Where to put the bars in a sample, as in Floyd and Rivest's selection.
//
// The sample is stratified, so for any input, its number of wanted entries varies no more than a binomial count.
#pragma once

#include <cmath>

#include <coop/backends/device_sort/arrays.cuh>

namespace coop::detail {

/// Entries up to the sample's `sure_rank`-th should all be wanted, and none after its `last_rank`-th. Those between are
/// open.
struct sample_plan {
  int samples;
  int draws;  ///< Each sample is the best of this many entries.
  int sure_rank;
  int last_rank;
  float mean_open;
  float most_open;
};

struct sample_odds {
  int least_samples;
  int most_samples;
  float margin;  ///< In standard deviations.
  bool settles;  ///< Whether sure entries have anywhere to go.

  /// The smallest sample that leaves at most `goal` entries open. Failing that, it draws more only to stay in `room`.
  [[nodiscard]] COOP_HOST_DEVICE sample_plan plan(int64_t count, int wanted, float goal, float room) const {
    constexpr int most_draws = 16;
    const float share = static_cast<float>(wanted) / static_cast<float>(count);
    sample_plan made = with(count, share, least_samples, 1);
    while (made.most_open > goal && made.samples < most_samples)
      made = with(count, share, min_of(2 * made.samples, most_samples), 1);
    // Two wanted entries must seldom be drawn for one sample.
    for (int draws = 2; made.most_open > room && draws <= most_draws && share * static_cast<float>(draws) < 0.125F;
         draws *= 2) {
      const sample_plan denser = with(count, share, made.samples, draws);
      if (denser.most_open < made.most_open) made = denser;
    }
    return made;
  }

 private:
  /// The constant terms allow for the long tail of a count whose mean is small.
  [[nodiscard]] COOP_HOST_DEVICE sample_plan with(int64_t count, float share, int samples, int draws) const {
    const auto drawn = static_cast<float>(samples * draws);
    const float mean = share * drawn;
    const float spread = margin * (sqrtf(mean * (1 - share)) + 0.6F);
    const int sure_rank = settles && draws == 1 && mean > spread ? static_cast<int>(mean - spread) : 0;
    const int last_rank = static_cast<int>(mean + spread) + 1;
    auto ranks = static_cast<float>(last_rank - sure_rank);
    if (draws > 1) ranks += ranks * ranks / static_cast<float>(samples);  // Some hide behind a better draw.
    const float stride = static_cast<float>(count) / drawn;
    return {samples, draws, sure_rank, last_rank, ranks * stride, (ranks + (margin * (sqrtf(ranks) + 1.5F))) * stride};
  }
};

}  // namespace coop::detail
