// The cases of each row, and the kernel that runs any library's sort on one.
#pragma once

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

#include "contest.hpp"

namespace bench {

enum class row : unsigned char {
  warp_keys,
  warp_pairs,
  block_keys,
  block_pairs,
  general,
  radix_rank,
  radix_sort,
  topk
};

constexpr int case_count(row of) {
  constexpr int counts[] = {24, 24, 36, 36, 36, 18, 36, 32};
  return counts[static_cast<int>(of)];
}

inline constexpr int radix_shapes[][2] = {{128, 4}, {256, 16}, {512, 8}};

constexpr sort_case radix_rank_case(int index) {
  return {.row = "block.radix_rank",
          .group_threads = radix_shapes[index / 6][0],
          .items = radix_shapes[index / 6][1],
          .key = key_kind::u32,
          .stable = index % 2 == 0,
          .work = task::rank,
          .bits = 4 + (2 * (index / 2 % 3)),
          .unordered = index % 2 == 1};
}

constexpr sort_case radix_sort_case(int index) {
  const int variant = index / 2 % 6;
  return {.row = "block.radix_sort",
          .group_threads = radix_shapes[index / 12][0],
          .items = radix_shapes[index / 12][1],
          .key = variant < 3 ? static_cast<key_kind>(variant) : key_kind::u32,
          .pairs = index % 2 == 1,
          .stable = true,
          .bits = variant < 3 ? 0 : 8 * (variant - 2)};
}

constexpr sort_case topk_case(int index) {
  constexpr int shapes[][2] = {{32, 8}, {32, 32}, {128, 8}, {256, 16}};
  const auto [threads, items] = shapes[index / 8];
  return {.row = "group.topk",
          .group_threads = threads,
          .items = items,
          .key = key_kind::f32,
          .pairs = true,
          .stable = index % 2 == 0,
          .work = task::select,
          .k = std::min(1 << (3 * (index / 2 % 4)), threads * items / 2),
          .unordered = index % 2 == 1};
}

constexpr sort_case case_at(row of, int index) {
  if (of == row::radix_rank) return radix_rank_case(index);
  if (of == row::radix_sort) return radix_sort_case(index);
  if (of == row::topk) return topk_case(index);
  if (of == row::general) {
    constexpr int shapes[][2] = {{32, 4}, {32, 7}, {32, 16}, {128, 4}, {256, 11}, {512, 8}};
    const int variant = index % 6;
    return {.row = "group.sort.general",
            .group_threads = shapes[index / 6][0],
            .items = shapes[index / 6][1],
            .key = variant == 1   ? key_kind::record
                   : variant == 3 ? key_kind::f32
                                  : key_kind::u32,
            .pairs = variant == 2 || variant == 3 || variant == 5,
            .opaque = variant != 3 && variant != 5,
            .stable = variant == 2 || variant == 3,
            .partial = variant >= 4};
  }
  constexpr std::string_view names[] = {"warp.sort.keys", "warp.sort.pairs", "block.sort.keys", "block.sort.pairs"};
  constexpr int warp_items[] = {1, 4, 7, 16};
  constexpr int block_items[] = {4, 8, 11, 16};
  const bool in_warp = of == row::warp_keys || of == row::warp_pairs;
  return {.row = names[static_cast<int>(of)],
          .group_threads = in_warp ? 8 << (2 * (index / 12)) : 128 << (index / 12),
          .items = (in_warp ? warp_items : block_items)[index / 3 % 4],
          .key = static_cast<key_kind>(index % 3),
          .pairs = of == row::warp_pairs || of == row::block_pairs};
}

template <row Row, int Index>
struct case_type {
  static constexpr sort_case value = case_at(Row, Index);
  static constexpr int group_threads = value.group_threads;
  static constexpr int block_threads = value.block_threads();
  static constexpr int items = value.items;
  static constexpr bool pairs = value.pairs;
  static constexpr bool opaque = value.opaque;
  static constexpr bool stable = value.stable;
  static constexpr bool partial = value.partial;
  static constexpr bool writes_values = value.writes_values();
  static constexpr int bits = value.bits;
  static constexpr int k = value.k;
  static constexpr bool unordered = value.unordered;
  using key =
      std::tuple_element_t<static_cast<int>(value.key), std::tuple<std::uint32_t, float, std::uint64_t, record>>;
};

struct opaque_less {
  __device__ bool operator()(const record& left, const record& right) const { return left.key < right.key; }
  template <class Key>
  __device__ bool operator()(const Key& left, const Key& right) const {
    return left < right;
  }
};

// A fresh uniform key from an old one, in as few instructions as possible, since both sides pay for them.
__device__ inline std::uint32_t scrambled(std::uint32_t key) { return (key * 0x9E3779B1U) + threadIdx.x; }
__device__ inline float scrambled(float key) {
  return __uint_as_float((scrambled(__float_as_uint(key)) >> 9U) | 0x40000000U) - 3.0F;
}
__device__ inline std::uint64_t scrambled(std::uint64_t key) {
  return (std::uint64_t{scrambled(static_cast<std::uint32_t>(key))} << 32U) |
         scrambled(static_cast<std::uint32_t>(key >> 32U));
}
__device__ inline record scrambled(const record& old) { return {scrambled(old.key), old.payload}; }

/// Keeps the compiler from dropping the work behind a result that the next round overwrites.
template <class T>
__device__ void consume(const T& result) {
  std::uint32_t words[sizeof(T) / 4];
  memcpy(words, &result, sizeof(T));
#pragma unroll
  for (std::size_t index = 0; index < sizeof(T) / 4; ++index) asm volatile("" ::"r"(words[index]));
}

template <class Case, class Sort>
__global__ void __launch_bounds__(Case::block_threads) run_rounds(kernel_arguments arguments) {
  extern __shared__ __align__(16) char shared[];
  using key = typename Case::key;
  constexpr int block_items = Case::block_threads * Case::items;
  const Sort sort;
  key keys[Case::items];
  std::uint32_t values[Case::items]{};

  unsigned source = blockIdx.x % arguments.input_blocks;
  int loads = 1;
#pragma unroll 1
  for (int round = 0;; ++round) {
    // A loop, because as an `if` the loads would become predicated instructions, which cost time in every round.
#pragma unroll 1
    for (int load = 0; load < loads; ++load) {
      const unsigned first = (source * block_items) + threadIdx.x;
#pragma unroll
      for (int index = 0; index < Case::items; ++index) {
        keys[index] = (static_cast<const key*>(arguments.keys_in) + first)[index * Case::block_threads];
        if (Case::pairs) values[index] = (arguments.values_in + first)[index * Case::block_threads];
      }
      source = source + 1 == arguments.input_blocks ? 0 : source + 1;
    }
    loads = arguments.loads_per_round;
    sort(keys, values, arguments.given, *reinterpret_cast<typename Sort::storage*>(shared));
    consume(keys);
    if (Case::writes_values) consume(values);
    if (round + 1 == arguments.rounds) break;
#pragma unroll
    for (int index = 0; index < Case::items; ++index) keys[index] = scrambled(keys[index]);
  }

  const unsigned first = (blockIdx.x * block_items) + threadIdx.x;
#pragma unroll
  for (int index = 0; index < Case::items; ++index) {
    (static_cast<key*>(arguments.keys_out) + first)[index * Case::block_threads] = keys[index];
    if (Case::writes_values) (arguments.values_out + first)[index * Case::block_threads] = values[index];
  }
}

/// What a contender is unless it says otherwise.
template <class Case>
struct contender_base {
  static constexpr bool serves = true;
  static constexpr int result_items = Case::items;
  static constexpr bool keeps_ties = true;
};

/// Enters `Sort<Case>` in every case of a row that it `serves`.
template <row Row, template <class> class Sort>
bool enter_row(const std::string& name) {
  const auto enter_one = [&]<class Case>(Case /*tag*/) {
    if constexpr (Sort<Case>::serves) {
      enter(Case::value, {name, run_rounds<Case, Sort<Case>>, sizeof(typename Sort<Case>::storage),
                          Sort<Case>::result_items, Sort<Case>::keeps_ties});
    }
  };
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    (enter_one(case_type<Row, Index>{}), ...);
  }(std::make_integer_sequence<int, case_count(Row)>{});
  return true;
}

}  // namespace bench
