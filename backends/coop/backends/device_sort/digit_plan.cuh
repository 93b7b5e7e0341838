// A sort by one partition for each digit, from the lowest.
#pragma once

#include <coop/backends/device_sort/labellers.cuh>
#include <coop/backends/device_sort/partition.cuh>

namespace coop::detail {

template <class Key, coded_order Order, class Policies>
struct digit_divider {
  using key_type = Key;
  using policies = Policies;
  static constexpr bool stores_labels = false;
  static constexpr cuda::std::size_t shared_bytes = 0;

  Order order;
  int shift;
  word mask;

  COOP_DEVICE word operator()(const Key& key) const { return static_cast<word>(order.rank(key) >> shift) & mask; }

  template <class Use>
  COOP_DEVICE void with_labeller(const range_chunk& /*chunk*/, Use use) const {
    use(cheap_labeller<digit_divider>{*this});
  }

  COOP_DEVICE void hand_on(int /*range*/, int /*bucket*/, const item_range& /*items*/) const {}
};

/// Passes alternate between the spare arrays and the output, and must end there. Even with no bits, there is a copy.
inline int digit_passes_for(int bits, place from, bool is_in_place) {
  const int least = max_of(ceil_div(bits, +label_bits), 1);
  if (from == place::input && !is_in_place) return least;
  return least % 2 == (from == place::spare ? 1 : 0) ? least : least + 1;
}

/// Leaves the ranges sorted in the output.
template <architecture Arch, class Kind>
void enqueue_digit_passes(const range_work<Kind>& work, kernel_chain& chain) {
  using divider = digit_divider<typename Kind::key_type, typename Kind::order_type, typename Kind::policies>;
  const int bits = work.order.bits();
  const int digits = digit_passes_for(bits, work.sink.from, work.places.is_in_place());
  const partition_plan<Kind, Arch> passes{work.bounds.chunks(work.ranges.chunk_items), chain};
  place from = work.sink.from;
  for (int digit = 0; digit < digits; ++digit) {
    const place to = (digits - digit) % 2 == 1 ? place::output : place::spare;
    // Digits that are as narrow as they can be make the longest pieces.
    const int begin = bits * digit / digits;
    const int end = bits * (digit + 1) / digits;
    passes.enqueue(chain, work.ranges, work.bounds, work.places, cuda::std::exchange(from, to), to,
                   divider{work.order, begin, (1U << (end - begin)) - 1});
  }
}

}  // namespace coop::detail
