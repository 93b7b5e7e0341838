// A sort by one partition for each digit, from the lowest.
#pragma once

#include <coop/backends/device_sort/labellers.cuh>
#include <coop/backends/device_sort/partition.cuh>
#include <coop/backends/device_sort/staging.cuh>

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
  COOP_DEVICE void with_labeller(int /*range*/, Use use) const {
    use(cheap_labeller<digit_divider>{*this});
  }

  COOP_DEVICE void hand_on(int /*range*/, int /*bucket*/, const item_range& /*items*/) const {}
};

template <architecture Arch, class Problem>
void enqueue_digit_passes(const Problem& problem, kernel_chain& chain) {
  using kind = typename Problem::kind;
  using divider = digit_divider<typename kind::key_type, typename kind::order_type, typename kind::policies>;
  const int bits = problem.order.bits();
  // Even with no bits, a pass has the items to copy.
  const int digits = max_of(ceil_div(bits, +label_bits), 1);
  // Narrower digits make longer pieces.
  const int digit_bits = ceil_div(bits, digits);

  const staging<Problem> staged{problem, digits, true, chain};
  const partition_plan<kind, Arch> passes{problem.count.bound, 1, chain};
  place from = staged.first;
  staged.copy_in(chain);
  for (int digit = 0; digit < digits; ++digit) {
    const bool ends_in_output = (digits - digit) % 2 == 1;
    const place to =
        from == place::input && ends_in_output && !staged.is_in_place() ? place::output : place_after(from);
    passes.enqueue(chain, {problem.count, passes.chunk_items()}, 1, staged.places, from, to,
                   divider{problem.order, digit * digit_bits, (1U << digit_bits) - 1});
    from = to;
  }
  staged.copy_out(chain, from);
}

}  // namespace coop::detail
