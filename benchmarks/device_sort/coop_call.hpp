// A workload's call of coop.
#pragma once

#include <coop/merge_sort.cuh>
#include <coop/radix_sort.cuh>

#include "contest.hpp"

namespace bench::device_sort {

template <class Workload, class... Options>
void sort_with_coop(sort_call& call) {
  using key = typename Workload::key;
  const coop::device gpu;
  const coop::counted keys{static_cast<const key*>(call.keys), call.count};
  const coop::counted keys_out{static_cast<key*>(call.keys_out), call.count};
  const auto array_or = [&]([[maybe_unused]] std::uint32_t* first, [[maybe_unused]] auto stand_in) {
    if constexpr (Workload::pairs) {
      return coop::counted{first, call.count};
    } else {
      return stand_in;
    }
  };
  const auto values = array_or(call.values, coop::indices);
  const auto values_out = array_or(call.values_out, coop::discard);
  const auto sort = [&](auto scratch) {
    if constexpr (Workload::sort == family::radix) {
      coop::radix_sort_pairs(gpu, keys, values, keys_out, values_out, scratch, Options{}...);
    } else if constexpr (Workload::stable) {
      coop::merge_sort_pairs(gpu, keys, values, keys_out, values_out, coop::by(opaque_less{}), coop::stable, scratch,
                             Options{}...);
    } else {
      coop::merge_sort_pairs(gpu, keys, values, keys_out, values_out, coop::by(opaque_less{}), scratch, Options{}...);
    }
  };
  call.scratch == nullptr ? sort(coop::scratch_size(call.bytes)) : sort(coop::scratch(call.scratch, call.bytes));
}

}  // namespace bench::device_sort
