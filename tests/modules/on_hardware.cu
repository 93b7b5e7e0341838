// What only a real GPU can show: graphs, streams, Thrust's vectors, and counts beyond 32 bits.
#include <thread>

#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>

#include "support/host_topk.hpp"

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

/// Ends a stream's capture.
class graph_replay {
 public:
  explicit graph_replay(cudaStream_t stream) : stream_{stream} {
    check(cudaStreamEndCapture(stream, &graph_), "end a capture");
    check(cudaGraphInstantiate(&replay_, graph_), "instantiate a graph");
  }
  graph_replay(const graph_replay&) = delete;
  ~graph_replay() {
    cudaGraphExecDestroy(replay_);
    cudaGraphDestroy(graph_);
  }

  void launch() const { check(cudaGraphLaunch(replay_, stream_), "replay a graph"); }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t replay_ = nullptr;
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

template <coop::overflow_route Route>
struct taking {
  constexpr auto operator()(coop::architecture arch) const {
    auto policy = coop::default_segmented_sort_policy<unsigned>(arch);
    policy.route = Route;
    return policy;
  }
};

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
  const graph_replay replay{gpu.stream()};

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
    replay.launch();
    CHECK(small.to_host() == expected);
    CHECK(large.to_host() == in_order(many));
  }
}

TEST_CASE("a captured segmented sort replays with other offsets") {
  skip_without_gpu();
  const own_stream owner;
  const coop::device gpu{owner.stream};
  constexpr unsigned segments = 501;
  const buffer<unsigned> keys{segments * 128};
  const buffer<unsigned> offsets{segments + 1};
  check(cudaStreamBeginCapture(gpu.stream(), cudaStreamCaptureModeGlobal), "begin a capture");
  coop::segmented_sort_keys(gpu, keys, keys, coop::segments(offsets));
  const graph_replay replay{gpu.stream()};

  for (const unsigned length : {128U, 3U, 40'000U}) {
    std::vector<unsigned> starts(segments + 1);
    std::ranges::generate(starts, [&, index = 0U]() mutable { return std::min(length * index++, segments * 128); });
    std::vector<unsigned> expected(keys.size());
    std::ranges::iota(expected.rbegin(), expected.rend(), 0U);
    upload(keys.data(), expected);
    upload(offsets.data(), starts);
    replay.launch();
    gpu.sync();
    for (unsigned index = 0; index < segments; ++index)
      std::sort(expected.begin() + starts[index], expected.begin() + starts[index + 1]);
    CHECK(keys.to_host() == expected);
  }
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

TEST_CASE("a sort and a top-k finish beside a kernel that holds most of the GPU") {
  skip_without_gpu();
  const own_stream waiting;
  const own_stream sorting;
  std::mt19937_64 random;
  const auto input = make_keys<unsigned>(pattern::crowds, 1 << 20, random);
  const buffer<unsigned> keys{input};
  const buffer<unsigned> best{1024};
  const auto sort = [&] {
    coop::topk_keys(coop::device{sorting.stream}, keys, best, best.size());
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
  const auto sorted = in_order(input);
  CHECK(keys.to_host() == sorted);
  CHECK(best.to_host() == std::vector(sorted.rbegin(), sorted.rbegin() + 1024));
}

TEST_CASE("a top-k is right 10,000 times in the same scratch") {
  skip_without_gpu();
  constexpr int calls = 10'000;
  constexpr int k = 50;
  const auto input = make_values<unsigned>(262'144);
  const buffer<unsigned> keys{input};
  const buffer<unsigned> best{calls * k};
  const buffer<std::byte> scratch{1 << 20};
  for (int call = 0; call < calls; ++call)
    coop::topk_keys(coop::device{}, keys, coop::counted(best.data() + (call * k), k), k, coop::scratch(scratch.span()));
  std::vector<unsigned> expected;
  for (int call = 0; call < calls; ++call) expected.insert(expected.end(), input.rbegin(), input.rbegin() + k);
  CHECK((best.to_host() == expected));
}

TEST_CASE("a captured top-k replays with other lengths") {
  skip_without_gpu();
  const own_stream owner;
  const coop::device gpu{owner.stream};
  constexpr int k = 100;
  const auto input = keys_of_round<unsigned>(300'000, 0);
  const buffer<unsigned> keys{input};
  const buffer<unsigned> offsets{4};
  const buffer<unsigned> best{3 * k};
  check(cudaStreamBeginCapture(gpu.stream(), cudaStreamCaptureModeGlobal), "begin a capture");
  coop::topk_keys(gpu, keys, best, k, coop::segments(offsets));
  const graph_replay replay{gpu.stream()};

  for (const auto& lengths : {std::vector<std::int64_t>{16'384, 0, 5}, {7, 299'000, 900}, {90'000, 90'000, 120'000}}) {
    const segment_plan plan{lengths, 0};
    std::vector<unsigned> starts(plan.begins.begin(), plan.begins.end());
    starts.push_back(plan.items);
    upload(offsets.data(), starts);
    replay.launch();
    gpu.sync();
    require_best<coop::no_value>(input, plan, {k, k, k}, k, best.to_host(), make_values<coop::no_value>(best.size()));
  }
}

TEST_CASE("a top-k finds an index beyond 2^32", "[large]") {
  skip_without_gpu();
  constexpr std::int64_t count = (std::int64_t{1} << 32U) + 8;
  if (free_memory() < 5 * count) SKIP("the GPU has too little memory");
  const auto best_of = [&]<class Key>(const buffer<Key>& keys) {
    check(cudaMemset(keys.data(), 0, count * sizeof(Key)), "clear");
    check(cudaMemset(keys.end() - 5, 1, 1), "mark");
    const buffer<std::int64_t> order{2};
    coop::topk_pairs(coop::device{}, keys, coop::indices, coop::discard, order, 2);
    return order.to_host();
  };
  CHECK(best_of(buffer<unsigned char>{count}) == std::vector<std::int64_t>{count - 5, 0});
  CHECK(best_of(buffer<unsigned>{count}) == std::vector<std::int64_t>{count - 5, 0});
}

TEST_CASE("more than 2^32 wide keys sort, alone or as a segment on every route", "[large]") {
  skip_without_gpu();
  constexpr std::int64_t count = (std::int64_t{1} << 32U) + 8;
  if (free_memory() < 10 * count) SKIP("the GPU has too little memory");
  const coop::device gpu;
  const buffer<unsigned> keys{count};
  const buffer<std::int64_t> offsets{std::vector<std::int64_t>{0, count}};
  const auto is_sorted_by = [&](auto sort) {
    const auto blocks = static_cast<unsigned>((count / 256) + 1);
    coop::testing::launch(scramble, blocks, 256, keys.data(), count);
    sort();
    const buffer<int> faults{std::vector{0}};
    coop::testing::launch(count_misplaced, blocks, 256, keys.data(), count, faults.data());
    return faults.to_host()[0] == 0;
  };
  const auto as_segment = [&](auto route) {
    return [&, route] { coop::segmented_sort_keys(gpu, keys, keys, coop::segments(offsets), route); };
  };
  CHECK(is_sorted_by([&] { coop::merge_sort_keys(gpu, keys, keys); }));
  CHECK(is_sorted_by(as_segment(coop::use<>)));
  CHECK(is_sorted_by(as_segment(coop::tune(taking<coop::overflow_route::radix>{}))));
  CHECK(is_sorted_by(as_segment(coop::tune(taking<coop::overflow_route::merge>{}))));
}

TEST_CASE("10^8 tiny segments sort", "[large]") {
  skip_without_gpu();
  constexpr unsigned segments = 100'000'000;
  if (free_memory() < std::size_t{20} * segments) SKIP("the GPU has too little memory");
  // Their lengths are 1 and 2 by turns.
  std::vector<unsigned> offsets(segments + 1);
  std::ranges::generate(offsets, [index = 0U]() mutable { return 3 * index++ / 2; });
  std::vector<unsigned> expected(offsets.back());
  std::ranges::iota(expected.rbegin(), expected.rend(), 0U);
  const buffer<unsigned> keys{expected};
  const buffer<unsigned> stored{offsets};
  coop::segmented_sort_keys(coop::device{}, keys, keys, coop::segments(stored));
  for (std::size_t first = 1; first < expected.size(); first += 3) std::swap(expected[first], expected[first + 1]);
  CHECK((keys.to_host() == expected));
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
