// Where to put the bars in a sample, as in Floyd and Rivest's selection.
//
// Draws are independent or stratified, so for any input, the number of wanted entries among them varies no more than a
// binomial count.
#pragma once

#include <cmath>

#include <coop/backends/device_sort/arrays.cuh>

namespace coop::detail {

/// Entries up to the sample's `sure_rank`-th should all be wanted, and none after its `last_rank`-th. Those between are
/// open.
struct sample_plan {
  int draws;
  int samples;  ///< With more draws than these, each is the best of several.
  int sure_rank;
  int last_rank;
  float mean_open;
  float most_open;
};

struct sample_odds {
  int threads;
  int most_samples;
  float margin;  ///< In standard deviations.
  bool settles;  ///< Whether sure entries have anywhere to go.

  /// The fewest draws that leave at most `goal` entries open. It draws more than a list holds only to stay in `room`.
  [[nodiscard]] COOP_HOST_DEVICE sample_plan plan(int64_t count, int wanted, float goal, float room) const {
    const float share = static_cast<float>(wanted) / static_cast<float>(count);
    sample_plan made = with(count, share, 2 * threads);
    while (made.most_open > goal && made.draws < most_samples)
      made = with(count, share, min_of(2 * made.draws, most_samples));
    // Two wanted entries must seldom be drawn for one sample.
    for (int times = 2; made.most_open > room && times <= 16 && share * static_cast<float>(times) < 0.125F;
         times *= 2) {
      const sample_plan denser = with(count, share, times * most_samples);
      if (denser.most_open < made.most_open) made = denser;
    }
    return made;
  }

 private:
  /// The constant terms allow for the long tail of a count whose mean is small.
  [[nodiscard]] COOP_HOST_DEVICE sample_plan with(int64_t count, float share, int draws) const {
    const float mean = share * static_cast<float>(draws);
    const float spread = margin * (sqrtf(mean * (1 - share)) + 0.6F);
    const int sure_rank = settles && draws <= most_samples && mean > spread ? static_cast<int>(mean - spread) : 0;
    const int last_rank = static_cast<int>(mean + spread) + 1;
    // A low rank needs only a few samples, among which it is found much sooner.
    const int samples =
        min_of(sure_rank != 0 ? draws : ceil_div(8 * last_rank, threads) * threads, min_of(draws, most_samples));
    auto ranks = static_cast<float>(last_rank - sure_rank);
    if (draws > samples) ranks += ranks * ranks / static_cast<float>(samples);  // Some hide behind a better draw.
    const float stride = static_cast<float>(count) / static_cast<float>(draws);
    return {draws, samples, sure_rank, last_rank, ranks * stride, (ranks + (margin * (sqrtf(ranks) + 1.5F))) * stride};
  }
};

}  // namespace coop::detail
