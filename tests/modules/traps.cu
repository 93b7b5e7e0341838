// Misuses that only show at run time. A trap ends a GPU's context, so each runs in a process of its own, and CTest
// matches its message.
#include <iostream>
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

}  // namespace

int main(int count, char** arguments) {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;
  const std::string_view misuse = count > 1 ? arguments[1] : "";
  try {
    using coop::testing::launch;
    const coop::testing::buffer<int> out{1};
    if (misuse == "wrapping_count") launch(sort_count<long long>, 1, 64, out.data(), (1LL << 32) + 5);
    if (misuse == "large_count") launch(sort_count<int>, 1, 64, out.data(), 257);
    if (misuse == "negative_count") launch(sort_count<short>, 1, 64, out.data(), -1);
    if (misuse == "block_shape") launch(sort_count<int>, 1, 32, out.data(), 1);
    if (misuse == "partial_warp") launch(make_warp, 1, 40, out.data());
    if (misuse == "local_storage") launch(use_local_storage, 1, 64, out.data());
    if (misuse == "short_dynamic_shared") launch(use_dynamic_storage, 1, 1, {.shared_bytes = 16}, out.data());
    if (misuse == "uneven_groups") launch(carve, 1, 128, out.data(), carving::by_size, 5);
    if (misuse == "wrapping_group") launch(carve, 1, 128, out.data(), carving::by_size, (1LL << 32) + 4);
    if (misuse == "short_list") launch(carve, 1, 128, out.data(), carving::listed, 5);
    if (misuse == "large_take") launch(carve, 1, 128, out.data(), carving::taken, 129);
    if (misuse == "non_member") launch(carve, 1, 128, out.data(), carving::outsider, 0);
    if (misuse == "barrier_name") launch(carve, 1, 128, out.data(), carving::named, 0);
    if (misuse == "stray_rank") launch(scatter_beyond, 1, 32, out.data());
    if (misuse == "plain_launch") launch(sync_grid, 2, 32);
    if (misuse == "cluster_size") launch(name_cluster, 2, 32, out.data());
  } catch (const coop::error& failure) {
    std::cout << failure.what() << '\n';
  }
}
