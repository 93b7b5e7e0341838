// The kernel that runs any library's collective on a case.
#pragma once

#include <cstdint>
#include <tuple>
#include <utility>

#include "contest.hpp"

namespace bench::collectives {

template <int Index>
struct case_type {
  static constexpr collective_case value = case_at(Index);
  static constexpr task work = value.work;
  static constexpr int items = value.items;
  static constexpr int group_threads = value.group_threads;
  static constexpr int block_threads = value.block_threads();
  static constexpr bool reduces = work == task::sum || work == task::broadcast_sum || work == task::opaque_reduce;
  static constexpr bool scans = work == task::inclusive_sum || work == task::exclusive_sum || work == task::opaque_scan;
  static constexpr bool exchanges = work >= task::to_striped;
  using type = std::tuple_element_t<static_cast<int>(value.type), std::tuple<std::uint32_t, float, std::uint64_t>>;
};

struct opaque_greater_of {
  template <class T>
  __device__ T operator()(const T& left, const T& right) const {
    return left < right ? right : left;
  }
};

__device__ inline bool is_hit(std::uint32_t item) { return (item & 255U) == 7; }

/// What one round works on. A result that only rank 0 gets replaces its first item.
template <class Case>
struct round_state {
  typename Case::type data[Case::items];
  int ranks[Case::items];
  const typename Case::type* tile_in;
  typename Case::type* tile_out;
};

template <class Case, class Collective>
__global__ void __launch_bounds__(Case::block_threads) run_rounds(kernel_arguments arguments) {
  using type = typename Case::type;
  constexpr int block_items = Case::block_threads * Case::items;
  constexpr int tile_items = Case::group_threads * Case::items;
  const Collective collective;
  const unsigned own_tile = threadIdx.x / Case::group_threads * tile_items;
  unsigned tile = blockIdx.x % arguments.tiles;
  const unsigned own_striped = (tile * block_items) + threadIdx.x;

  round_state<Case> state{};
  type loaded[Case::items]{};
#pragma unroll
  for (int index = 0; index < Case::items; ++index) {
    if (arguments.reads)
      state.data[index] = (static_cast<const type*>(arguments.in) + own_striped)[index * Case::block_threads];
    state.ranks[index] = scattered((threadIdx.x % Case::group_threads * Case::items) + index, tile_items);
  }

#pragma unroll 1
  for (int round = 1;; ++round) {
    state.tile_in = static_cast<const type*>(arguments.in) + ((tile * block_items) + own_tile);
    state.tile_out = static_cast<type*>(arguments.out) + ((tile * block_items) + own_tile);
    collective(state);
#pragma unroll
    for (int index = 0; index < Case::items; ++index) loaded[index] += state.data[index];
    if (round == arguments.rounds) break;
    tile = tile + 1 == arguments.tiles ? 0 : tile + 1;
    // One instruction an item makes the data fresh, so that nothing can be hoisted out of the loop.
#pragma unroll
    for (int index = 0; index < Case::items && !Case::exchanges; ++index) state.data[index] += type{1};
  }

#pragma unroll
  for (int index = 0; index < Case::items; ++index) {
    if (!arguments.writes) continue;
    (static_cast<type*>(arguments.out) + own_striped)[index * Case::block_threads] =
        Case::work == task::load ? loaded[index] : state.data[index];
  }
}

/// Enters `Collective<Case>` in every case that it `serves`.
template <template <class> class Collective>
bool enter_all(const std::string& name) {
  const auto enter_one = [&]<int Index>(std::integral_constant<int, Index>) {
    if constexpr (Collective<case_type<Index>>::serves)
      enter(Index, name, run_rounds<case_type<Index>, Collective<case_type<Index>>>);
  };
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    (enter_one(std::integral_constant<int, Index>{}), ...);
  }(std::make_integer_sequence<int, case_count>{});
  return true;
}

}  // namespace bench::collectives
