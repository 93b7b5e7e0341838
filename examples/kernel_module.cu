// `import coop;` inside kernels, with clang: rank each row of scores from best to worst.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

import coop;
#include <coop/testing.cuh>

constexpr int row_length = 2048;

__global__ void rank_rows(const float* scores, int* order) {
  coop::this_block<256> block;
  const std::size_t first = std::size_t{blockIdx.x} * row_length;
  auto keys = coop::load<8>(block, scores + first);
  auto [sorted, from] = coop::merge_sort_pairs(block, keys, coop::indices, coop::descending, coop::stable);
  coop::store(block, order + first, from);
}

int main() {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;

  constexpr int rows = 3;
  std::vector<float> scores(std::size_t{rows} * row_length);
  std::ranges::generate(scores,
                        [random = std::mt19937{}]() mutable { return std::normal_distribution<float>{}(random); });
  const coop::testing::buffer<float> device_scores{scores};
  const coop::testing::buffer<int> order{scores.size()};
  coop::testing::launch(rank_rows, rows, 256, device_scores.data(), order.data());

  std::vector<int> expected(scores.size());
  for (std::size_t first = 0; first < scores.size(); first += row_length) {
    const std::span row{&expected[first], row_length};
    std::ranges::iota(row, 0);
    std::ranges::stable_sort(row, std::greater{}, [&](int column) { return scores[first + column]; });
  }
  const bool right = order.to_host() == expected;
  std::puts(right ? "every row is ranked" : "wrong ranks");
  return right ? 0 : 1;
}
