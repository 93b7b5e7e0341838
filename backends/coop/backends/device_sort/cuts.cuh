// Finding which stretches of several sorted runs make up each tile of their merge.
#pragma once

#include <cuda/std/bit>

#include <coop/backends/device_sort/range_list.cuh>

namespace coop::detail {

COOP_HOST_DEVICE int merge_passes(int64_t count, int64_t run_items, int ways) {
  int passes = 0;
  for (; run_items < count; run_items *= ways) ++passes;
  return passes;
}

/// Ranges whose chunks are sorted, and the scratch of their merge.
struct merge_work {
  range_list runs;
  int64_t* cuts;              ///< For each chunk and way: how many of that run's items come before the chunk.
  bool* inconsistent;         ///< For each range: whether cuts crossed, which only a broken comparator can cause.
  unsigned long long* steps;  ///< How many were taken, and how many are done. Both must start as zeros.
};

/// One chunk of a pass's output, among the `Ways` runs that it is merged from.
template <int Ways>
class merged_chunk {
 public:
  COOP_DEVICE merged_chunk(const merge_work& work, int index, int pass)
      : chunk{work.runs.chunk(index)},
        passes_left{merge_passes(chunk.range.items.count, work.runs.chunk_items, Ways) - pass},
        cuts_{work.cuts + (int64_t{index} * Ways)} {
    const int run_shift = pass * cuda::std::countr_zero(unsigned{Ways});
    run_items_ = work.runs.chunk_items << run_shift;
    before_ = (chunk.index & ((int64_t{Ways} << run_shift) - 1)) * work.runs.chunk_items;
    group_items_ = min_of(chunk.range.items.begin + chunk.range.items.count - run_begin(0), Ways * run_items_);
  }

  range_chunk chunk;
  int passes_left;  ///< This one included. A short range has fewer than the longest.

  [[nodiscard]] COOP_DEVICE place from() const { return passes_left % 2 == 1 ? place::spare : place::output; }
  [[nodiscard]] COOP_DEVICE int64_t run_begin(int way) const {
    return chunk.items.begin - before_ + (way * run_items_);
  }
  [[nodiscard]] COOP_DEVICE int64_t run_count(int way) const {
    return max_of<int64_t>(min_of(group_items_ - (way * run_items_), run_items_), 0);
  }

  /// The chunk's items from one run, once every chunk has its cuts.
  [[nodiscard]] COOP_DEVICE item_range piece(int way) const {
    const bool is_last = before_ + chunk.items.count == group_items_;
    return {run_begin(way) + cuts_[way], (is_last ? run_count(way) : cuts_[Ways + way]) - cuts_[way]};
  }

  /// If the next `1 / ways` of what is wanted ends first in one run, that stretch surely is wanted (Frederickson and
  /// Johnson). Ties go to the earlier run. Whatever the order answers, the cuts stay within the runs and add up.
  template <class Key, class Order>
  COOP_DEVICE void cut(const Key* keys, const Order& order) const {
    int64_t taken[Ways]{};
    const int way_bits = cuda::std::bit_width(static_cast<unsigned>((group_items_ - 1) / run_items_));
    for (int64_t wanted = before_; wanted > 0;) {
      const int64_t stretch = ((wanted - 1) >> way_bits) + 1;
      const auto fits = [&](int way) { return taken[way] + stretch <= run_count(way); };
      const auto ends = make_items<Ways>(
          [&](int way) -> Key { return keys[fits(way) ? run_begin(way) + taken[way] + stretch - 1 : run_begin(0)]; });
      int first = -1;
      Key least = ends[0];
      COOP_UNROLL
      for (int way = 0; way < Ways; ++way) {
        if (!fits(way) || (first >= 0 && !order(ends[way], least))) continue;
        first = way;
        least = ends[way];
      }
      COOP_UNROLL
      for (int way = 0; way < Ways; ++way) taken[way] += way == first ? stretch : 0;
      wanted -= stretch;
    }
    COOP_UNROLL
    for (int way = 0; way < Ways; ++way) cuts_[way] = taken[way];
  }

 private:
  int64_t* cuts_;
  int64_t run_items_;
  int64_t before_;  ///< The items of this merge that come before the chunk.
  int64_t group_items_;
};

}  // namespace coop::detail
