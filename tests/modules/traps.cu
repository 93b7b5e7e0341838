// Misuses that only show at run time. A trap ends a GPU's context, so each runs in a process of its own, and CTest
// matches its message.
#include <functional>
#include <iostream>
#include <map>
#include <string_view>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

namespace {

template <class Count>
__global__ void sort_count(int* out, Count count) {
  const coop::this_block<64> block;
  const int keys[4]{};
  *out = coop::merge_sort_keys(block, keys, coop::valid_items(count))[0];
}

__global__ void make_warp(int* out) { *out = coop::this_warp{}.rank(); }

__global__ void use_local_storage(int* out) {
  coop::temp_storage<256> storage;
  *out = coop::merge_sort_keys(coop::this_block<64>{}, 1, storage);
}

__global__ void use_dynamic_storage(int* out) { *out = coop::dynamic_shared<int>(16); }

enum class carving : unsigned char { by_size, listed, taken, outsider, named };

__global__ void carve(int* out, carving way, long long size) {
  const coop::this_block<128> block;
  if (way == carving::by_size) *out = coop::group{block, coop::group_by{size}}.rank();
  if (way == carving::listed) *out = coop::group{block, coop::group_as{size, 1}}.rank();
  if (way == carving::taken) *out = coop::group{block, coop::take{size}}.rank();
  if (way == carving::outsider) *out = coop::inclusive_scan(coop::group{block, coop::take<8>{}}, 1);
  if (way == carving::named) *out = coop::group{block, coop::group_by<64>{}, coop::named_barrier_sync<15>{}}.rank();
}

__global__ void scatter_beyond(int* out) {
  *out = coop::exchange(coop::this_warp{}, 1, coop::scatter(threadIdx.x + 1));
}

__global__ void sync_grid() { coop::this_grid{coop::this_block<32>{}}.sync(); }

__global__ void name_cluster(int* out) { *out = coop::this_cluster<32, 2>{coop::this_block<32>{}}.rank(); }

__global__ void order_keys(int* out, long long digit_begin, long long range_end, long long k, long long bounded_k) {
  const coop::this_warp warp{coop::this_block<32>{}};
  *out = coop::radix_rank<4>(warp, *out, digit_begin);
  *out = coop::radix_sort_keys(warp, *out, coop::bits(2, range_end));
  *out = coop::topk_keys(warp, *out, k);
  *out = coop::topk_keys(warp, *out, coop::at_most<4>(bounded_k));
}

void sort_stored_count(long long count) {
  const coop::device gpu;
  const coop::testing::buffer<char> keys{100};
  const coop::testing::buffer<long long> stored{std::vector{count}};
  coop::radix_sort_keys(gpu, keys, keys, coop::valid_items(stored.data()));
  gpu.sync();
}

}  // namespace

int main(int count, char** arguments) {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;
  using coop::testing::launch;
  const coop::testing::buffer<int> buffer{1};
  int* out = buffer.data();
  constexpr long long wraps = 1LL << 32;
  const std::map<std::string_view, std::function<void()>> misuses{
      {"wrapping_count", [=] { launch(sort_count<long long>, 1, 64, out, wraps + 5); }},
      {"large_count", [=] { launch(sort_count<int>, 1, 64, out, 257); }},
      {"negative_count", [=] { launch(sort_count<short>, 1, 64, out, -1); }},
      {"stored_count", [=] { sort_stored_count(wraps + 5); }},
      {"block_shape", [=] { launch(sort_count<int>, 1, 32, out, 1); }},
      {"partial_warp", [=] { launch(make_warp, 1, 40, out); }},
      {"local_storage", [=] { launch(use_local_storage, 1, 64, out); }},
      {"short_dynamic_shared", [=] { launch(use_dynamic_storage, 1, 1, {.shared_bytes = 16}, out); }},
      {"uneven_groups", [=] { launch(carve, 1, 128, out, carving::by_size, 5); }},
      {"wrapping_group", [=] { launch(carve, 1, 128, out, carving::by_size, wraps + 4); }},
      {"short_list", [=] { launch(carve, 1, 128, out, carving::listed, 5); }},
      {"large_take", [=] { launch(carve, 1, 128, out, carving::taken, 129); }},
      {"non_member", [=] { launch(carve, 1, 128, out, carving::outsider, 0); }},
      {"barrier_name", [=] { launch(carve, 1, 128, out, carving::named, 0); }},
      {"stray_rank", [=] { launch(scatter_beyond, 1, 32, out); }},
      {"plain_launch", [=] { launch(sync_grid, 2, 32); }},
      {"cluster_size", [=] { launch(name_cluster, 2, 32, out); }},
      {"high_digit", [=] { launch(order_keys, 1, 32, out, 29, 2, 0, 0); }},
      {"wrapping_digit", [=] { launch(order_keys, 1, 32, out, wraps, 2, 0, 0); }},
      {"high_bits", [=] { launch(order_keys, 1, 32, out, 28, 33, 0, 0); }},
      {"backward_bits", [=] { launch(order_keys, 1, 32, out, 28, 1, 0, 0); }},
      {"large_k", [=] { launch(order_keys, 1, 32, out, 28, 32, 33, 0); }},
      {"wrapping_k", [=] { launch(order_keys, 1, 32, out, 28, 32, wraps + 1, 0); }},
      {"k_over_bound", [=] { launch(order_keys, 1, 32, out, 28, 32, 32, 5); }},
  };
  try {
    misuses.at(count > 1 ? arguments[1] : "")();
  } catch (const coop::error& failure) {
    std::cout << failure.what() << '\n';
  }
}
