// CUB's entries. Its 32-bit counts are its fastest.
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "../gpu.hpp"
#include "contest.hpp"

namespace {

using namespace bench::device_sort;

template <class Workload>
cudaError_t enqueue(sort_call& call) {
  const auto* keys = static_cast<const typename Workload::key*>(call.keys);
  auto* keys_out = static_cast<typename Workload::key*>(call.keys_out);
  const auto count = static_cast<std::uint32_t>(call.count);
  if constexpr (Workload::sort == family::merge && Workload::pairs) {
    return cub::DeviceMergeSort::SortPairsCopy(call.scratch, call.bytes, keys, call.values, keys_out, call.values_out,
                                               count, opaque_less{});
  } else if constexpr (Workload::sort == family::merge) {
    return cub::DeviceMergeSort::SortKeysCopy(call.scratch, call.bytes, keys, keys_out, count, opaque_less{});
  } else if constexpr (Workload::pairs) {
    return cub::DeviceRadixSort::SortPairs(call.scratch, call.bytes, keys, keys_out, call.values, call.values_out,
                                           count);
  } else {
    return cub::DeviceRadixSort::SortKeys(call.scratch, call.bytes, keys, keys_out, count);
  }
}

template <class Workload>
void sort_with_cub(sort_call& call) {
  bench::check(enqueue<Workload>(call), "run CUB's sort");
}

const bool entered =
    for_workloads([]<class Workload>(Workload /*tag*/) { enter(Workload::index, "cub", sort_with_cub<Workload>); });

}  // namespace
