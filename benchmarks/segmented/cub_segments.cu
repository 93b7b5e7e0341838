// CUB's three ways to sort segments.
#include <bit>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "../gpu.hpp"
#include "contest.hpp"

namespace {

using namespace bench;
using namespace bench::segmented;

template <class Sort>
void by_segments(sort_call& call) {
  const auto* keys = static_cast<const std::uint32_t*>(call.keys);
  auto* keys_out = static_cast<std::uint32_t*>(call.keys_out);
  const int* offsets = current.offsets;
  check(call.values == nullptr ? Sort::SortKeys(call.scratch, call.bytes, keys, keys_out, item_count, current.segments,
                                                offsets, offsets + 1)
                               : Sort::SortPairs(call.scratch, call.bytes, keys, keys_out, call.values, call.values_out,
                                                 item_count, current.segments, offsets, offsets + 1),
        "run CUB's segmented sort");
}

// The joined keys, then their output, are in the input memory, and their scratch is the output memory.
std::uint64_t* joined() { return reinterpret_cast<std::uint64_t*>(input_memory()); }

__global__ void join(const std::uint32_t* keys, const std::uint32_t* segment_of, std::uint64_t* both) {
  const unsigned position = (blockIdx.x * blockDim.x) + threadIdx.x;
  both[position] = (std::uint64_t{segment_of[position]} << 32U) | keys[position];
}

__global__ void split(const std::uint64_t* both, std::uint32_t* keys) {
  const unsigned position = (blockIdx.x * blockDim.x) + threadIdx.x;
  keys[position] = static_cast<std::uint32_t>(both[position]);
}

template <class Key>
void sort_whole(const Key* keys, Key* keys_out, const sort_call& call, int bits) {
  std::size_t bytes = std::size_t{1} << 30U;
  check(call.values == nullptr
            ? cub::DeviceRadixSort::SortKeys(output_memory(), bytes, keys, keys_out, item_count, 0, bits)
            : cub::DeviceRadixSort::SortPairs(output_memory(), bytes, keys, keys_out, call.values, call.values_out,
                                              item_count, 0, bits),
        "run CUB's radix sort");
}

/// Joining and splitting the keys are not timed.
void sort_joined(sort_call& call) {
  if (current.segments == 1) {
    sort_whole(static_cast<const std::uint32_t*>(call.keys), static_cast<std::uint32_t*>(call.keys_out), call, 32);
  } else {
    sort_whole(joined(), joined() + item_count, call, 32 + std::bit_width(current.segments - 1U));
  }
}

void join_sort_and_split(sort_call& call) {
  constexpr int threads = 256;
  coop::testing::launch(join, item_count / threads, threads, static_cast<const std::uint32_t*>(call.keys),
                        current.segment_of, joined());
  sort_joined(call);
  if (current.segments == 1) return;
  coop::testing::launch(split, item_count / threads, threads, joined() + item_count,
                        static_cast<std::uint32_t*>(call.keys_out));
}

const bool entered = (enter("cub_segmented", by_segments<cub::DeviceSegmentedSort>),
                      enter("cub_segmented_radix", by_segments<cub::DeviceSegmentedRadixSort>),
                      enter("cub_radix", join_sort_and_split, sort_joined), true);

}  // namespace
