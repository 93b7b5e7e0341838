// The policies of sorts that are not tuned, and what any policy must satisfy.
#pragma once

#include <cuda/std/bit>

#include <coop/registry/families/segmented_sort.hpp>

namespace coop {
namespace detail {

/// Other keys and values stay where they are while their positions are sorted.
template <class T>
concept small_item = sizeof(T) <= 32 && alignof(T) <= 16;

template <class Value>
inline constexpr int value_bytes_of = cuda::std::is_same_v<Value, no_value> ? 0 : sizeof(Value);

template <class Family, class Key, class Value>
constexpr sort_policy<Family> default_sort_policy(architecture arch) {
  constexpr int key_bytes = small_item<Key> ? sizeof(Key) : 4;
  constexpr int value_bytes = small_item<Value> && (small_item<Key> || sizeof(Value) <= 8) ? value_bytes_of<Value> : 4;
  const auto fitting = [](int room, int bytes, int most) {
    const auto count = static_cast<int>(cuda::std::bit_floor(static_cast<unsigned>(room / bytes)));
    return count < most ? count : most;
  };
  // Code for sm_90 may still run on a later GPU that gives a block only 99 KiB.
  const bool is_roomy = arch == sm_90 && key_bytes <= 8;
  const int tile_items =
      fitting(is_roomy ? 65536 : 32768, key_bytes > value_bytes ? key_bytes : value_bytes, is_roomy ? 8192 : 4096);
  const int items = fitting(128, key_bytes, 16);
  const bool is_wide = key_bytes > 4 || value_bytes > 4;
  return {.threads_per_block = tile_items / items,
          .items_per_thread = is_wide && items == 16 ? 12 : items,
          .load_algorithm = transfer_method::transposed,
          .load_modifier = cache_hint::all_levels,
          .store_algorithm = transfer_method::transposed,
          .blocks_per_multiprocessor = 0,
          .binning_threads = 256,
          .partition_threads = 256,
          .partition_items = fitting(arch >= sm_100 ? 96 : 128, key_bytes + value_bytes, arch >= sm_100 ? 12 : 16),
          .partition_blocks = arch >= sm_100 ? 2 : 3,
          .most_buckets = 256,
          .bucket_percent = is_wide && items == 16 ? 67 : 50,
          .merge_ways = 4,
          .most_digit_bits = 16};
}

constexpr bool is_within(int number, int least, int most, int step = 1) {
  return least <= number && number <= most && number % step == 0;
}

/// Lets a family that is declared later add its own `check_policy`.
template <class Family>
struct family_tag {};

template <auto Policy, class Family>
constexpr bool check_policy(family_tag<Family> /*tag*/) {
  constexpr auto is_blocked = [](transfer_method method) { return method < transfer_method::striped; };
  static_assert(is_within(Policy.threads_per_block, 32, 1024, 32),
                "coop: the policy's threads_per_block must be a multiple of 32, up to 1024");
  static_assert(is_within(Policy.items_per_thread, 1, 64), "coop: the policy's items_per_thread must be from 1 to 64");
  static_assert(is_blocked(Policy.load_algorithm),
                "coop: the policy's load_algorithm must be any, direct, vectorised or transposed");
  static_assert(Policy.load_modifier <= cache_hint::streaming, "coop: the policy's load_modifier is no cache_hint");
  static_assert(is_blocked(Policy.store_algorithm),
                "coop: the policy's store_algorithm must be any, direct, vectorised or transposed");
  static_assert(is_within(Policy.blocks_per_multiprocessor, 0, 16),
                "coop: the policy's blocks_per_multiprocessor must be from 0 to 16");
  static_assert(is_within(Policy.binning_threads, 0, 1024, 32),
                "coop: the policy's binning_threads must be a multiple of 32, up to 1024");
  static_assert(is_within(Policy.partition_threads, 256, 1024, 32),
                "coop: the policy's partition_threads must be a multiple of 32, from 256 to 1024");
  static_assert(is_within(Policy.partition_items, 1, 64), "coop: the policy's partition_items must be from 1 to 64");
  static_assert(is_within(Policy.partition_blocks, 1, 8), "coop: the policy's partition_blocks must be from 1 to 8");
  static_assert(is_within(Policy.most_buckets, 4, 256), "coop: the policy's most_buckets must be from 4 to 256");
  static_assert(is_within(Policy.bucket_percent, 10, 100), "coop: the policy's bucket_percent must be from 10 to 100");
  static_assert(Policy.merge_ways == 2 || Policy.merge_ways == 4 || Policy.merge_ways == 8,
                "coop: the policy's merge_ways must be 2, 4 or 8");
  static_assert(is_within(Policy.most_digit_bits, 0, 128), "coop: the policy's most_digit_bits must be from 0 to 128");
  return true;
}

template <auto Policy>
constexpr bool check_policy(family_tag<segmented_sort_family> /*tag*/) {
  static_assert(is_within(Policy.items_per_lane, 1, 16), "coop: the policy's items_per_lane must be from 1 to 16");
  static_assert(is_within(Policy.small_block_threads, 32, Policy.sort.threads_per_block, 32),
                "coop: the policy's small_block_threads must be a multiple of 32, up to sort.threads_per_block");
  static_assert(is_within(Policy.cluster_blocks, 1, 8), "coop: the policy's cluster_blocks must be from 1 to 8");
  static_assert(Policy.longest_merged >= 0, "coop: the policy's longest_merged must not be negative");
  static_assert(Policy.route <= overflow_route::splitters, "coop: the policy's route is no overflow_route");
  return check_policy<Policy.sort>(family_tag<merge_sort_family>{});
}

}  // namespace detail

template <class Key, class Value = no_value>
constexpr segmented_sort_policy default_segmented_sort_policy(architecture arch) {
  const auto sort = detail::default_sort_policy<merge_sort_family, Key, Value>(arch);
  constexpr int value_bytes = detail::small_item<Value> ? sizeof(Value) : 4;
  constexpr int widest = !detail::small_item<Key> ? 8 : sizeof(Key) > value_bytes ? sizeof(Key) : value_bytes;
  const int tile_items = sort.threads_per_block * sort.items_per_thread;
  return {.items_per_lane = widest <= 8    ? 8
                            : widest <= 16 ? 4
                                           : 2,
          .small_block_threads = sort.threads_per_block < 128 ? 32 : sort.threads_per_block / 4,
          .cluster_blocks = 1,
          // Each segment that takes a route has tables of a few KiB, which must be small beside it.
          .longest_merged = widest <= 4 && tile_items < 8192 ? 40960 / tile_items : sort.merge_ways,
          .route = overflow_route::automatic,
          .sort = sort};
}

template <class Key, class Value = no_value>
constexpr merge_sort_policy default_merge_sort_policy(architecture arch) {
  return detail::default_sort_policy<merge_sort_family, Key, Value>(arch);
}

template <class Key, class Value = no_value>
constexpr radix_sort_policy default_radix_sort_policy(architecture arch) {
  return detail::default_sort_policy<radix_sort_family, Key, Value>(arch);
}

namespace detail {

/// The selector of a call that is not tuned.
template <class Family, class Key, class Value>
struct default_selector {
  constexpr auto operator()(architecture arch) const {
    if constexpr (cuda::std::is_same_v<Family, segmented_sort_family>) {
      return default_segmented_sort_policy<Key, Value>(arch);
    } else {
      return default_sort_policy<Family, Key, Value>(arch);
    }
  }
};

template <class Selector, class Architectures>
struct selected_policies;

template <class Selector, int... CudaArchs>
struct selected_policies<Selector, architecture_list<CudaArchs...>> {
  using policy = decltype(Selector{}(sm_75));
  static_assert((check_policy<Selector{}(architecture{CudaArchs / 10})>(family_tag<typename policy::family>{}) && ...));
  using type =
      policy_table<policy, architecture_list<CudaArchs...>, respelt(Selector{}(architecture{CudaArchs / 10}))...>;
};

/// The policies of the sorts within a segmented one.
template <class Policies, bool IsSmall = false>
struct within_segments {
  constexpr merge_sort_policy operator()(architecture arch) const {
    merge_sort_policy policy = Policies::on(arch).sort;
    if (IsSmall) policy.threads_per_block = Policies::on(arch).small_block_threads;
    if (IsSmall) policy.blocks_per_multiprocessor = 0;
    return policy;
  }
};

}  // namespace detail
}  // namespace coop
