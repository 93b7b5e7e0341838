// Grouping tokens by expert: list each expert's tokens, in their order, and where each list begins.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

import coop;
#include <coop/testing.cuh>

constexpr int expert_bits = 6;
constexpr int block_threads = 256;
constexpr int items = 8;

__global__ void group_by_expert(const unsigned* expert_of, int tokens, int* grouped, int* list_begins) {
  const coop::this_block<block_threads> block;
  const auto valid = coop::valid_items(tokens);
  const auto experts = coop::load<items>(block, expert_of, valid);
  const auto ranks = coop::radix_rank<expert_bits>(block, experts, 0, valid, coop::digit_prefixes(list_begins));
  for (int index = 0; index < items; ++index) {
    const int token = (block.rank() * items) + index;
    if (token < tokens) grouped[ranks[index]] = token;
  }
}

int main() {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;

  constexpr int tokens = 2000;
  constexpr unsigned experts = 1U << expert_bits;
  std::vector<unsigned> expert_of(tokens);
  std::ranges::generate(
      expert_of, [random = std::mt19937{}]() mutable { return std::min(random() % experts, random() % experts); });
  const coop::testing::buffer<unsigned> device_experts{expert_of};
  const coop::testing::buffer<int> grouped{tokens};
  const coop::testing::buffer<int> list_begins{experts};
  coop::testing::launch(group_by_expert, 1, block_threads, device_experts.data(), tokens, grouped.data(),
                        list_begins.data());

  std::vector<int> expected(tokens);
  std::ranges::iota(expected, 0);
  std::ranges::stable_sort(expected, {}, [&](int token) { return expert_of[token]; });
  std::vector<int> begins(experts);
  for (unsigned expert = 0; expert < experts; ++expert) {
    begins[expert] = static_cast<int>(std::ranges::count_if(expert_of, [&](unsigned other) { return other < expert; }));
  }
  const bool is_right = grouped.to_host() == expected && list_begins.to_host() == begins;
  std::puts(is_right ? "every expert has its tokens, in order" : "wrong lists");
  return is_right ? 0 : 1;
}
