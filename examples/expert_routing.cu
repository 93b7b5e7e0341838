// Mixture-of-experts routing: a warp picks each token's top 8 of 256 experts, and weighs them by their softmax.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

constexpr int experts = 256;
constexpr int chosen = 8;
constexpr int block_threads = 128;

__global__ void route(const float* logits, int* routes, float* weights) {
  const coop::this_block<block_threads> block;
  const coop::this_warp warp{block};
  const auto token = (block.sibling_rank() * warp.sibling_count()) + warp.sibling_rank();

  const auto own = coop::load<experts / warp.size()>(warp, logits + (token * experts));
  // Lane r gets the r-th best. The other lanes get -inf, which the softmax turns into 0.
  const auto [logit, expert] = coop::topk_pairs(warp, own, coop::indices, coop::fixed<chosen>);
  const float power = expf(logit - *coop::shuffle(warp, logit[0], 0));
  const float weight = power / coop::reduce(coop::broadcasted, warp, power);

  coop::store(warp, routes + (token * chosen), expert, coop::valid_items(chosen));
  coop::store(warp, weights + (token * chosen), weight, coop::valid_items(chosen));
}

int main() {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;

  constexpr int tokens = 64;
  std::vector<float> logits(tokens * experts);
  std::ranges::generate(logits,
                        [random = std::mt19937{}]() mutable { return std::normal_distribution<float>{}(random); });
  const coop::testing::buffer<float> device_logits{logits};
  const coop::testing::buffer<int> routes{tokens * chosen};
  const coop::testing::buffer<float> weights{tokens * chosen};
  coop::testing::launch(route, tokens * 32 / block_threads, block_threads, device_logits.data(), routes.data(),
                        weights.data());

  const auto found_routes = routes.to_host();
  const auto found_weights = weights.to_host();
  bool is_right = true;
  for (int token = 0; token < tokens; ++token) {
    const auto logit = [&](int expert) { return logits[(token * experts) + expert]; };
    std::vector<int> order(experts);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater{}, logit);
    float sum = 0;
    for (int place = 0; place < chosen; ++place) sum += std::exp(logit(order[place]));
    for (int place = 0; place < chosen; ++place) {
      is_right = is_right && found_routes[(token * chosen) + place] == order[place] &&
                 std::abs(found_weights[(token * chosen) + place] - (std::exp(logit(order[place])) / sum)) < 1e-5F;
    }
  }
  std::puts(is_right ? "every token has its best experts and their weights" : "wrong routes");
  return is_right ? 0 : 1;
}
