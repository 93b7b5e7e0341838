// CUB's ways to a top-k. None of them is repeatable among equal keys, and its two selections leave their results
// unsorted.
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>

#include "../gpu.hpp"
#include "contest.hpp"

namespace {

using namespace bench;
using namespace bench::topk;
namespace execution = cuda::execution;

auto any_answer() {
  return cuda::std::execution::env{execution::require(
      execution::determinism::not_guaranteed, execution::tie_break::unspecified, execution::output_ordering::unsorted)};
}

void row_by_row(const topk_call& call) {
  with_key_type(call.key, [&]<class Key>(Key /*tag*/) {
    for (int row = 0; row < call.rows; ++row) {
      std::size_t bytes = call.bytes;
      check(cub::DeviceTopK::MaxPairs(call.scratch, bytes, static_cast<const Key*>(call.keys) + (row * call.width),
                                      static_cast<Key*>(call.keys_out) + (row * call.k), cuda::counting_iterator{0},
                                      call.indices_out + (row * call.k), call.length(row), call.k, any_answer()),
            "run DeviceTopK");
    }
  });
}

template <int Width, int K>
void batched(const topk_call& call) {
  const auto rows_of = [](auto* first, int width) {
    return cuda::make_strided_iterator(cuda::make_counting_iterator(first), width);
  };
  std::size_t bytes = call.bytes;
  check(cub::DeviceBatchedTopK::MaxPairs(call.scratch, bytes, rows_of(static_cast<const float*>(call.keys), Width),
                                         rows_of(static_cast<float*>(call.keys_out), K),
                                         cuda::make_constant_iterator(cuda::counting_iterator{0}),
                                         rows_of(call.indices_out, K), cuda::args::constant<Width>{},
                                         cuda::args::constant<K>{}, call.rows, any_answer()),
        "run DeviceBatchedTopK");
}

/// The call, with its outputs in the output memory.
topk_call redirected(topk_call call) {
  call.keys_out = output_memory();
  call.indices_out = reinterpret_cast<int*>(output_memory()) + call.items();
  return call;
}

template <class Sort>
void sort_rows(const topk_call& to, const void* keys, const int* indices, int count, const int* begins,
               const int* ends) {
  std::size_t bytes = to.bytes;
  const auto* from = static_cast<const float*>(keys);
  auto* sorted = static_cast<float*>(to.keys_out);
  check(to.rows == 1
            ? cub::DeviceRadixSort::SortPairsDescending(to.scratch, bytes, from, sorted, indices, to.indices_out, count)
            : Sort::SortPairsDescending(to.scratch, bytes, from, sorted, indices, to.indices_out, count, to.rows,
                                        begins, ends),
        "run CUB's sort");
}

__global__ void number_columns(int* indices, int width) {
  for (int column = static_cast<int>(threadIdx.x); column < width; column += static_cast<int>(blockDim.x))
    indices[(blockIdx.x * width) + column] = column;
}

/// Making the indices and picking the sorted rows' first k are not timed.
template <class Sort>
entrant whole_sort(const std::string& name) {
  const auto sort = [](const topk_call& call) {
    sort_rows<Sort>(redirected(call), call.keys, reinterpret_cast<const int*>(input_memory()),
                    static_cast<int>(call.items()), call.begins, call.ends);
  };
  const auto whole = [=](const topk_call& call) {
    coop::testing::launch(number_columns, call.rows, 256, reinterpret_cast<int*>(input_memory()), call.width);
    sort(call);
    const auto pick = [&](void* to, const void* from) {
      check(cudaMemcpy2D(to, sizeof(int) * call.k, from, sizeof(int) * call.width, sizeof(int) * call.k, call.rows,
                         cudaMemcpyDefault),
            "pick the first k");
    };
    pick(call.keys_out, redirected(call).keys_out);
    pick(call.indices_out, redirected(call).indices_out);
  };
  return {name, [](const shape& given) { return given.rows > 1 || given.is_sorted; }, sort, whole};
}

template <class Sort>
entrant then_sorted(const entrant& selection, const std::string& name) {
  return {selection.name + name, [=](const shape& given) { return given.is_sorted && selection.takes(given); },
          [=](const topk_call& call) {
            const topk_call first = redirected(call);
            selection.timed(first);
            sort_rows<Sort>(call, first.keys_out, first.indices_out, call.results(), call.result_offsets,
                            call.result_offsets + 1);
          }};
}

void enter_selection(const entrant& selection) {
  entrants().push_back({selection.name, [=](const shape& given) { return !given.is_sorted && selection.takes(given); },
                        selection.timed});
  entrants().push_back(then_sorted<cub::DeviceSegmentedSort>(selection, "_then_segmented"));
  entrants().push_back(then_sorted<cub::DeviceSegmentedRadixSort>(selection, "_then_radix"));
}

template <int Width, int K>
void enter_batched() {
  enter_selection(
      {"cub_batched", [](const shape& given) { return given.width == Width && given.k == K; }, batched<Width, K>});
}

const bool entered = [] {
  // With more rows, their launches alone take longer than a sort.
  enter_selection({"cub_topk", [](const shape& given) { return given.rows <= 256; }, row_by_row});
  // The batched form does not compile for the longer rows.
  enter_batched<256, 8>();
  enter_batched<896, 16>();
  enter_batched<4096, 64>();
  entrants().push_back(whole_sort<cub::DeviceSegmentedSort>("cub_segmented"));
  entrants().push_back(whole_sort<cub::DeviceSegmentedRadixSort>("cub_segmented_radix"));
  return true;
}();

}  // namespace
