// The emulator catches the faults that it exists for, and passes the same kernels without them.
#include <numeric>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

using Catch::Matchers::ContainsSubstring;
using coop::testing::buffer;
using coop::testing::launch;

namespace {

enum class missing : unsigned char { nothing, first_barrier, second_barrier };

/// Reverses 64 numbers twice over, through one shared array.
__global__ void reverse_twice(int* out, missing barrier) {
  __shared__ int tile[64];
  auto number = static_cast<int>(threadIdx.x);
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = number + round;
    if (barrier != missing::first_barrier) __syncthreads();
    number = tile[63 - threadIdx.x] - round;
    if (barrier != missing::second_barrier) __syncthreads();
  }
  out[threadIdx.x] = number;
}

std::vector<int> reversed_twice(missing barrier, std::uint64_t seed) {
  const buffer<int> out{64};
  coop::emulator::set_seed(seed);
  launch(reverse_twice, 1, 64, out.data(), barrier);
  return out.to_host();
}

__global__ void draw_ticket(int* tickets) { tickets[1 + threadIdx.x] = atomicAdd(tickets, 1); }

std::vector<int> arrivals(std::uint64_t seed) {
  const buffer<int> tickets{std::vector(65, 0)};
  coop::emulator::set_seed(seed);
  launch(draw_ticket, 1, 64, tickets.data());
  return tickets.to_host();
}

__global__ void diverge_at_barrier(bool others_wait_elsewhere) {
  if (threadIdx.x < 40) {
    __syncthreads();
    return;
  }
  if (others_wait_elsewhere) __syncthreads();
}

/// The lower half of a warp reads from one lane, under a given mask.
__global__ void shuffle_in_half(int* out, unsigned mask, int source) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(mask, static_cast<int>(threadIdx.x), source);
  __syncthreads();
}

__global__ void copy_one(const int* from, int* to) { *to = *from; }

__global__ void use_dynamic_shared(int* out, int index) { *out = (&coop::dynamic_shared<int>())[index]; }

__global__ void sort_two_large_tiles(int* keys) {
  const coop::this_block<1024> block;
  coop::store(block, keys, coop::merge_sort_keys(block, coop::load<8>(block, keys, coop::direct)), coop::direct);
  coop::store(block, keys, coop::merge_sort_keys(block, coop::load<6>(block, keys, coop::direct)), coop::direct);
}

__global__ void use_intrinsics(int* out) {
  const auto lane = static_cast<int>(threadIdx.x);
  atomicAdd(&out[0], __shfl_down_sync(~0U, lane, 3, 8));
  atomicAdd(&out[1], __shfl_up_sync(~0U, lane, 1));
  atomicMax(&out[2], __popc(__ballot_sync(~0U, static_cast<int>(lane % 3 == 0))));
  atomicMax(&out[3], __popc(__match_any_sync(~0U, lane / 5)));
  atomicOr(&out[4], __reduce_add_sync(~0U, lane));
  atomicCAS(&out[5], 0, __syncthreads_count(static_cast<int>(lane < 7)) + __all_sync(~0U, static_cast<int>(lane < 31)));
}

/// The last block of a cluster, or the last thread of a group, leaves before the others sync.
__global__ void leave_early(bool from_cluster) {
  const coop::this_block<96> block;
  const coop::this_cluster cluster{block};
  if (from_cluster) {
    if (cluster.rank(coop::in_blocks) == 0) cluster.sync();
    return;
  }
  const coop::group pair{block, coop::take<64>{}};
  if (pair.rank() != 63) pair.sync();
}

__global__ void outlive_group() {
  const coop::this_block<96> block;
  const auto view = [&] {
    const coop::group owner{block, coop::group_by<48>{}};
    return coop::group_view{owner};
  }();
  block.sync();
  view.sync();
}

/// Each block of a cluster has a `__shared__` variable of its own, which an operation reaches from the others.
__global__ void sum_in_given_scratch(int* out) {
  const coop::this_cluster cluster{coop::this_block<32>{}};
  __shared__ coop::temp_storage<256> storage;
  out[blockIdx.x] = coop::reduce(coop::broadcasted, cluster, static_cast<int>(blockIdx.x), storage);
}

}  // namespace

TEST_CASE("the emulator catches a removed barrier") {
  std::vector<int> expected(64);
  std::ranges::iota(expected, 0);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    REQUIRE(reversed_twice(missing::nothing, seed) == expected);
    REQUIRE(reversed_twice(missing::first_barrier, seed) != expected);
    REQUIRE(reversed_twice(missing::second_barrier, seed) != expected);
  }
}

TEST_CASE("a seed repeats a schedule") {
  CHECK(arrivals(1) == arrivals(1));
  CHECK(arrivals(1) != arrivals(2));
}

TEST_CASE("the emulator reports a divergent barrier") {
  CHECK_THROWS_WITH(launch(diverge_at_barrier, 1, 64, false), ContainsSubstring("only 40 of 64 threads reach"));
  CHECK_THROWS_WITH(launch(diverge_at_barrier, 1, 64, true), ContainsSubstring("while others wait at"));
}

TEST_CASE("the emulator catches a wrong mask") {
  const buffer<int> out{16};
  CHECK_THROWS_WITH(launch(shuffle_in_half, 1, 32, out.data(), ~0U, 3),
                    ContainsSubstring("not all lanes of 0xffffffff"));
  CHECK_THROWS_WITH(launch(shuffle_in_half, 1, 32, out.data(), 0x7FFFU, 3),
                    ContainsSubstring("its lane is not in the mask"));
  launch(shuffle_in_half, 1, 32, out.data(), 0xFFFFU, 20);
  CHECK(std::ranges::count(out.to_host(), 20) == 0);
  launch(shuffle_in_half, 1, 32, out.data(), 0xFFFFU, 3);
  CHECK(out.to_host() == std::vector(16, 3));
}

TEST_CASE("the emulator catches an out-of-bounds access") {
  const buffer<int> four{4};
  const buffer<int> five{5};
  CHECK_THROWS_WITH(launch(copy_one, 1, 1, four.end(), five.data()),
                    ContainsSubstring("access at byte 16 of 16 bytes"));
  CHECK_THROWS_WITH(launch(copy_one, 1, 1, five.data(), four.end()),
                    ContainsSubstring("access at byte 16 of 16 bytes"));
  CHECK_THROWS_WITH(launch(copy_one, 1, 1, four.data(), five.end()), ContainsSubstring("write at byte 20 of 20 bytes"));
  CHECK_THROWS_WITH(launch(copy_one, 1, 1, four.data(), five.data() - 1), ContainsSubstring("write at byte -4 of 20"));
  CHECK_THROWS_WITH(launch(use_dynamic_shared, 1, 1, {.shared_bytes = 32}, four.data(), 8),
                    ContainsSubstring("of 32 bytes of dynamic shared memory"));
  CHECK_NOTHROW(launch(copy_one, 1, 1, four.data() + 3, five.data() + 4));
}

TEST_CASE("the emulator poisons shared memory anew for each block") {
  const buffer<int> seen{2};
  for (const int index : {0, 1}) launch(use_dynamic_shared, 1, 1, {.shared_bytes = 32}, seen.data() + index, 0);
  CHECK(seen.to_host()[0] != seen.to_host()[1]);
}

TEST_CASE("the emulator refuses more automatic scratch than a GPU would") {
  const buffer<int> keys{8192};
  CHECK_THROWS_WITH(launch(sort_two_large_tiles, 1, 1024, keys.data()), ContainsSubstring("adds up to 57344 bytes"));
}

TEST_CASE("the emulator's intrinsics answer as CUDA's do") {
  const buffer<int> out{std::vector(6, 0)};
  launch(use_intrinsics, 1, 32, out.data());
  CHECK(out.to_host() == std::vector{496 + (20 * 3), 496 - 31, 11, 5, 496, 7});
}

TEST_CASE("the emulator reports a group or a cluster that would hang, and a view that has outlived its group") {
  CHECK_THROWS_WITH(launch(leave_early, 2, 96, {.cluster_blocks = 2}, true),
                    ContainsSubstring("waits forever for the cluster"));
  CHECK_THROWS_WITH(launch(leave_early, 1, 96, false), ContainsSubstring("waits forever for a named barrier"));
  CHECK_THROWS_WITH(launch(outlive_group, 1, 96), ContainsSubstring("a view has outlived its group"));
}

TEST_CASE("blocks that run together have their own shared variables") {
  const buffer<int> out{4};
  launch(sum_in_given_scratch, 4, 32, {.cluster_blocks = 2}, out.data());
  CHECK(out.to_host() == std::vector{32, 32, 160, 160});
}
