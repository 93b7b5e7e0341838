// What only a real GPU can show: graphs, streams, Thrust's vectors, and counts beyond 32 bits.
#include <thread>

#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>

#include "support/sorted.hpp"

using coop::hardware::check;
using coop::testing::buffer;
using namespace test;

namespace {

struct own_stream {
  cudaStream_t stream = nullptr;
  own_stream() { check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream"); }
  own_stream(const own_stream&) = delete;
  ~own_stream() { cudaStreamDestroy(stream); }
};

void upload(unsigned* to, const std::vector<unsigned>& keys) {
  check(cudaMemcpy(to, keys.data(), keys.size() * sizeof(unsigned), cudaMemcpyDefault), "upload");
  check(cudaDeviceSynchronize(), "upload");
}

std::vector<unsigned> in_order(std::vector<unsigned> keys) {
  std::ranges::sort(keys);
  return keys;
}

void sort_by_last_digit(thrust::device_vector<int>& keys) {
  coop::merge_sort_keys(coop::device{}, coop::counted(thrust::counting_iterator<int>{8}, 4), keys,
                        coop::by([] __device__(int left, int right) { return left % 10 < right % 10; }));
}

std::size_t free_memory() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "query memory");
  return free_bytes;
}

/// After some seconds it gives up, and sets the outcome to 2.
__global__ void hold_until_set(volatile int* outcome) {
  const long long deadline = clock64() + 10'000'000'000;
  while (*outcome == 0) {
    if (clock64() > deadline) *outcome = 2;
  }
}

/// Every 32-bit number once, then zeros.
__global__ void scramble(unsigned* keys, std::int64_t count) {
  const std::int64_t position = (std::int64_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (position < count) keys[position] = position > UINT32_MAX ? 0 : static_cast<unsigned>(position) * 0x9E3779B1U;
}

__global__ void count_misplaced(const unsigned* keys, std::int64_t count, int* faults) {
  const std::int64_t position = (std::int64_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  const std::int64_t expected = position - (count - UINT32_MAX - 1);
  if (position < count && keys[position] != (expected < 0 ? 0 : expected)) atomicAdd(faults, 1);
}

}  // namespace

TEST_CASE("a captured graph sorts other data on each replay") {
  skip_without_gpu();
  const own_stream owner;
  const coop::device gpu{owner.stream};
  const buffer<unsigned> small{30'000};
  const buffer<unsigned> large{90'000};
  const buffer<unsigned> valid{1};

  // The larger sort passes through memory that the graph itself allocates.
  check(cudaStreamBeginCapture(gpu.stream(), cudaStreamCaptureModeGlobal), "begin a capture");
  unsigned* between = nullptr;
  check(cudaMallocAsync(&between, large.size() * sizeof(unsigned), gpu.stream()), "allocate");
  coop::merge_sort_keys(gpu, small, small, coop::valid_items(valid.data()));
  CHECK_THROWS_AS(coop::merge_sort_keys(gpu, coop::counted(static_cast<unsigned*>(nullptr), 9), small), coop::error);
  coop::merge_sort_keys(gpu, large, coop::counted(between, large.size()));
  check(cudaMemcpyAsync(large.data(), between, large.size() * sizeof(unsigned), cudaMemcpyDefault, gpu.stream()),
        "copy");
  check(cudaFreeAsync(between, gpu.stream()), "free");
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  check(cudaStreamEndCapture(gpu.stream(), &graph), "end a capture");
  check(cudaGraphInstantiate(&replay, graph), "instantiate a graph");

  std::mt19937_64 random;
  for (const pattern shape : {pattern::uniform, pattern::reversed, pattern::crowds}) {
    const auto few = make_keys<unsigned>(shape, small.size(), random);
    const auto many = make_keys<unsigned>(shape, large.size(), random);
    const auto count = static_cast<unsigned>(shape == pattern::uniform ? 3000 : random() % few.size());
    auto expected = few;
    std::ranges::sort(expected.begin(), expected.begin() + count);
    upload(valid.data(), {count});
    upload(small.data(), few);
    upload(large.data(), many);
    check(cudaGraphLaunch(replay, gpu.stream()), "replay a graph");
    CHECK(small.to_host() == expected);
    CHECK(large.to_host() == in_order(many));
  }
  check(cudaGraphExecDestroy(replay), "destroy a graph");
  check(cudaGraphDestroy(graph), "destroy a graph");
}

TEST_CASE("a call returns while its stream is still blocked") {
  skip_without_gpu();
  const own_stream owner;
  const coop::device gpu{owner.stream};
  std::mt19937_64 random;
  const auto input = make_keys<unsigned>(pattern::reversed, 2'000'000, random);
  const buffer<unsigned> keys{input};
  // The first call loads its kernels, which CUDA may do only when the GPU is idle.
  coop::merge_sort_keys(gpu, keys, keys);
  gpu.sync();
  upload(keys.data(), input);

  static std::atomic<bool> returned;
  static std::atomic<bool> seen_first;
  const auto block_stream = [](void* /*data*/) {
    for (int wait = 0; wait < 2000 && !returned; ++wait) std::this_thread::sleep_for(std::chrono::milliseconds{1});
    seen_first = returned.load();
  };
  check(cudaLaunchHostFunc(gpu.stream(), block_stream, nullptr), "block a stream");
  coop::merge_sort_keys(gpu, keys, keys);
  returned = true;
  CHECK(keys.to_host() == in_order(input));
  CHECK(seen_first);
}

TEST_CASE("Thrust's vectors and iterators sort, by a device lambda too") {
  skip_without_gpu();
  thrust::device_vector<int> keys(4);
  sort_by_last_digit(keys);
  CHECK(keys == std::vector{10, 11, 8, 9});
}

TEST_CASE("a sort finishes beside a kernel that holds most of the GPU") {
  skip_without_gpu();
  const own_stream waiting;
  const own_stream sorting;
  std::mt19937_64 random;
  const auto input = make_keys<unsigned>(pattern::crowds, 1 << 20, random);
  const buffer<unsigned> keys{input};
  const auto sort = [&] {
    coop::merge_sort_keys(coop::device{sorting.stream}, keys, keys,
                          coop::use<coop::builtin::with<coop::providers::multiway_merge<>>>);
  };
  sort();
  upload(keys.data(), input);

  const buffer<int> outcome{std::vector{0}};
  coop::hardware::launch(hold_until_set,
                         {.blocks = static_cast<unsigned>(coop::hardware::multiprocessors() - 2),
                          .threads = 1,
                          .shared_bytes = coop::hardware::shared_bytes_at_hand(),
                          .stream = waiting.stream},
                         outcome.data());
  sort();
  check(cudaMemsetAsync(outcome.data(), 1, 1, sorting.stream), "release a kernel");
  check(cudaDeviceSynchronize(), "finish");
  CHECK(outcome.to_host()[0] == 1);
  CHECK(keys.to_host() == in_order(input));
}

TEST_CASE("more than 2^32 wide keys sort", "[large]") {
  skip_without_gpu();
  constexpr std::int64_t count = (std::int64_t{1} << 32U) + 8;
  if (free_memory() < 10 * count) SKIP("the GPU has too little memory");
  const buffer<unsigned> keys{count};
  const auto blocks = static_cast<unsigned>((count / 256) + 1);
  coop::testing::launch(scramble, blocks, 256, keys.data(), count);
  coop::radix_sort_keys(coop::device{}, keys, keys);
  const buffer<int> faults{std::vector{0}};
  coop::testing::launch(count_misplaced, blocks, 256, keys.data(), count, faults.data());
  CHECK(faults.to_host()[0] == 0);
}

TEST_CASE("counts near and beyond 2^32 sort", "[large]") {
  skip_without_gpu();
  constexpr std::size_t limit = std::size_t{1} << 32U;
  if (free_memory() < 5 * limit) SKIP("the GPU has too little memory");

  for (const std::size_t count : {limit - 1, limit + 8}) {
    const buffer<unsigned char> keys{count};
    check(cudaMemset(keys.data(), 0, count), "clear");
    check(cudaMemset(keys.data(), 2, 1), "mark");
    check(cudaMemset(keys.end() - 5, 1, 1), "mark");
    coop::merge_sort_keys(coop::device{}, keys, keys);
    std::vector<unsigned char> ends(6);
    check(cudaMemcpy(ends.data(), keys.data(), 1, cudaMemcpyDefault), "download");
    check(cudaMemcpy(ends.data() + 1, keys.end() - 5, 5, cudaMemcpyDefault), "download");
    CHECK(ends == std::vector<unsigned char>{0, 0, 0, 0, 1, 2});
  }
}
