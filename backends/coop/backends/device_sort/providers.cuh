// The providers of merge sort and radix sort on the whole GPU. The two families differ only in their orders.
#pragma once

#include <coop/backends/device_sort/gathering.cuh>
#include <coop/backends/device_sort/whole_array.cuh>

namespace coop::providers {

template <class Problem>
concept has_small_items =
    detail::small_item<typename Problem::key_type> && detail::small_item<typename Problem::value_type>;

/// Sorts tiles, then merges several runs a pass. Its time does not depend on the keys.
template <class Family = merge_sort_family>
struct multiway_merge : detail::chained_provider<Family, multiway_merge<Family>> {
  static constexpr const char* needs = "keys and values of at most 32 bytes";

  template <class Problem>
  static constexpr bool serves = has_small_items<Problem>;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::enqueue_whole_array<detail::sort_way::merges, Arch>(problem, chain);
  }
};

/// Partitions by a sample until the buckets fit tiles.
template <class Family = merge_sort_family>
struct sample_sort : detail::chained_provider<Family, sample_sort<Family>> {
  static constexpr const char* needs = "items of at least 4 bytes, and keys and values of at most 32";

  template <class Problem>
  static constexpr bool serves = has_small_items<Problem> && detail::has_room_for_labels<Problem>;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    detail::enqueue_whole_array<detail::sort_way::splitters, Arch>(problem, chain);
  }
};

/// Partitions by one digit after another. An order of more than the policy's `most_digit_bits` goes to `sample_sort`,
/// if that serves it.
template <class Family = radix_sort_family>
struct digit_sort : detail::chained_provider<Family, digit_sort<Family>> {
  static constexpr const char* needs = "a built-in order of at most 128 bits, and values of at most 32 bytes";

  template <class Problem>
  static constexpr bool serves = has_small_items<Problem> && coded_order<typename Problem::order_type>;

  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, detail::kernel_chain& chain) {
    using order = typename Problem::order_type;
    constexpr int most_bits =
        sample_sort<Family>::template serves<Problem> ? Problem::policies::on(Arch).most_digit_bits : order::most_bits;
    const bool is_short = problem.order.bits() <= most_bits;
    if constexpr (order::least_bits <= most_bits) {
      if (is_short) detail::enqueue_whole_array<detail::sort_way::digits, Arch>(problem, chain);
    }
    if constexpr (order::most_bits > most_bits) {
      if (!is_short) sample_sort<Family>::template enqueue<Arch>(problem, chain);
    }
  }
};

/// Sorts positions through the registry, then fetches the items.
template <class Family = merge_sort_family>
struct gathering_sort : detail::chained_provider<Family, detail::gathering_plan> {
  static constexpr const char* needs = "keys or values of more than 32 bytes, or aligned to more than 16";

  template <class Problem>
  static constexpr bool serves = !has_small_items<Problem>;
};

}  // namespace coop::providers
