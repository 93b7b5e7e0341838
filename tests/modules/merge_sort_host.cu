// Merge sort from the host: its results, and the ranges that it takes.
#include <iterator>

#include "support/host_sort.hpp"

using coop::testing::buffer;
using namespace test;

namespace {

struct random_less {
  __device__ bool operator()(const blob<32>& left, const blob<32>& right) const {
    return (((left.words[1] * 31) + right.words[1]) * 0x9E3779B1U) >> 31U != 0;
  }
};

}  // namespace

TEST_CASE("the GPU sorts keys") {
  check_host_sort<unsigned>(4096);
  check_host_sort<reading, coop::no_value, descending>(1024);
}

TEST_CASE("the GPU sorts pairs") {
  check_host_sort<float, coop::indices_t, stable, descending>(2048);
  check_host_sort<unsigned, blob<16>, opaque, stable>(1024);
}

TEST_CASE("the GPU sorts large items") {
  check_host_sort<blob<1024>, coop::no_value, stable>(32);
  check_host_sort<short, blob<384>, stable>(256);
}

TEST_CASE("iterators serve as inputs and outputs, even over the same memory") {
  skip_without_gpu();
  std::mt19937_64 random;
  const auto input = make_keys<blob<32>>(pattern::few_distinct, 2000, random);
  const buffer<blob<32>> keys{input};
  const coop::counted backwards{cuda::std::reverse_iterator{keys.end()}, keys.size()};
  coop::merge_sort_keys(coop::device{}, backwards, backwards, coop::stable);
  const auto sorted = keys.to_host();
  CHECK(fault_in_sort<stable>(std::vector(input.rbegin(), input.rend()), std::vector(sorted.rbegin(), sorted.rend()),
                              make_values<coop::no_value>(2000)) == "");
}

TEST_CASE("an output can be discarded, or longer than the input") {
  skip_without_gpu();
  const buffer<float> keys{std::vector{0.0F, -0.0F, 0.0F, -1.0F}};
  const buffer<std::int64_t> order{std::vector<std::int64_t>(5, 9)};
  coop::merge_sort_pairs(coop::device{}, keys, coop::indices, coop::discard, order, coop::stable, coop::descending);
  CHECK(order.to_host() == std::vector<std::int64_t>{0, 1, 2, 3, 9});
  CHECK(keys.to_host()[3] == -1.0F);

  const buffer<unsigned> numbers{std::vector{3U, 1U, 2U}};
  coop::merge_sort_pairs(coop::device{}, numbers, coop::counted(order.data(), 3), numbers, coop::discard);
  CHECK(numbers.to_host() == std::vector{1U, 2U, 3U});
}

TEST_CASE("a broken comparator loses nothing on the GPU") {
  skip_without_gpu();
  const auto input = make_values<blob<32>>(20'000);
  const buffer<blob<32>> keys{input};
  coop::merge_sort_keys(coop::device{}, keys, keys, coop::by(random_less{}));
  auto result = keys.to_host();
  std::ranges::sort(result, std::less{});
  CHECK(std::ranges::equal(result, input, {}, bytes_of<blob<32>>, bytes_of<blob<32>>));
}
