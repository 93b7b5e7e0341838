// The promises of every host call: bad arguments are refused before any work, and scratch comes from where it is told.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/sorted.hpp"

using Catch::Matchers::ContainsSubstring;
using coop::testing::buffer;

namespace {

std::vector<int> falling(int count) {
  std::vector<int> numbers(count);
  std::ranges::iota(numbers.rbegin(), numbers.rend(), 0);
  return numbers;
}

struct counting_resource {
  std::size_t allocated = 0;
  std::size_t freed = 0;
  bool is_full = false;

  void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    if (is_full) throw std::bad_alloc{};
    void* memory = nullptr;
    REQUIRE(cudaMallocAsync(&memory, bytes, stream) == cudaSuccess);
    allocated += bytes;
    return memory;
  }

  void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t /*alignment*/) {
    freed += cudaFreeAsync(memory, stream) == cudaSuccess ? bytes : 0;
  }
};

}  // namespace

TEST_CASE("bad host arguments are refused, and nothing is touched") {
  test::skip_without_gpu();
  const coop::device gpu;
  const auto input = falling(30'000);
  const buffer<int> memory{input};
  const auto part = [&](int first, int count = 10'000) { return memory.span().subspan(first, count); };
  const auto keys = part(0);
  const auto values = part(10'000);
  const auto sort_keys = [&](auto&&... arguments) { coop::merge_sort_keys(gpu, arguments...); };
  const auto sort_pairs = [&](auto&&... arguments) { coop::merge_sort_pairs(gpu, arguments...); };

  std::size_t bytes = 0;
  sort_keys(keys, keys, coop::scratch_size(bytes));

  CHECK_THROWS_AS(sort_keys(keys, part(10'000, 9999)), coop::error);
  CHECK_THROWS_WITH(sort_keys(keys, part(10'000, 9999)),
                    "coop: merge_sort_keys: keys_out has 9999 items for 10000 keys");
  CHECK_THROWS_WITH(sort_pairs(keys, part(10'000, 10'001), keys, values), ContainsSubstring("values has 10001 items"));
  CHECK_THROWS_WITH(sort_keys(keys, part(9999)), ContainsSubstring("keys_out overlaps keys"));
  CHECK_THROWS_WITH(sort_pairs(keys, values, values, keys), ContainsSubstring("overlaps"));
  CHECK_THROWS_WITH(sort_pairs(keys, values, part(20'000), part(20'000)), ContainsSubstring("overlaps"));
  CHECK_THROWS_WITH(sort_keys(keys, keys, coop::scratch(values.data(), 100)),
                    ContainsSubstring("scratch has 100 bytes"));
  CHECK_THROWS_WITH(sort_keys(keys, keys, coop::scratch(memory.data() + 9999, bytes)),
                    ContainsSubstring("overlaps scratch"));
  CHECK_THROWS_WITH(sort_keys(coop::counted(static_cast<int*>(nullptr), 10'000), keys), ContainsSubstring("can reach"));
  CHECK_THROWS_WITH(
      sort_keys(coop::counted(reinterpret_cast<int*>(reinterpret_cast<char*>(memory.data()) + 1), 9), values),
      ContainsSubstring("not aligned"));
  CHECK_THROWS_WITH(coop::counted(memory.data(), -1), ContainsSubstring("negative"));

  const coop::counted too_many{memory.data(), (std::int64_t{1} << 31) + 1};
  CHECK_THROWS_WITH(sort_pairs(too_many, coop::indices, coop::discard, too_many), ContainsSubstring("64-bit"));
  CHECK(memory.to_host() == input);
}

TEST_CASE("host memory is refused unless the GPU can reach it") {
  test::skip_without_gpu();
  int reachable = 0;
  REQUIRE(cudaDeviceGetAttribute(&reachable, cudaDevAttrPageableMemoryAccess, 0) == cudaSuccess);
  const coop::device gpu;
  std::vector keys{3, 1, 2};
  if (reachable == 0) {
    CHECK_THROWS_WITH(coop::merge_sort_keys(gpu, keys, keys),
                      ContainsSubstring("keys is not in memory that this GPU can reach"));
  } else {
    coop::merge_sort_keys(gpu, keys, keys);
    gpu.sync();
    CHECK(keys == std::vector{1, 2, 3});
  }
}

TEST_CASE("scratch comes from the user's resource, in the size that was told") {
  test::skip_without_gpu();
  counting_resource resource{.is_full = true};
  const coop::device gpu{nullptr, resource};
  const auto input = falling(10'000);
  const buffer<int> keys{input};

  std::size_t bytes = 0;
  coop::merge_sort_keys(gpu, keys, keys, coop::scratch_size(bytes));
  CHECK_THROWS_AS(coop::merge_sort_keys(gpu, keys, keys), std::bad_alloc);
  CHECK(keys.to_host() == input);

  resource.is_full = false;
  coop::merge_sort_keys(gpu, keys, keys);
  CHECK(keys.to_host() == std::vector(input.rbegin(), input.rend()));
  CHECK(resource.allocated == bytes);
  CHECK(resource.freed == bytes);
}
