// Top-k sampling inside a CUDA graph. Each request has its own k, and each replay reads new logits and random numbers.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

using coop::hardware::check;
using coop::testing::buffer;

constexpr int requests = 8;
constexpr int vocabulary = 50'257;
constexpr int most_k = 64;

/// A warp for each request draws one of its best tokens, with the chances of their softmax.
__global__ void draw(const float* best_logits, const int* best_tokens, const float* uniform, int* tokens) {
  const coop::this_block<32> warp;
  const auto request = warp.sibling_rank();
  const float* logits = best_logits + (request * most_k);

  // Beyond a request's own k the logits are -inf, and so weigh nothing.
  auto weights = coop::load<most_k / 32>(warp, logits);
  for (float& weight : weights) weight = expf(weight - logits[0]);
  const float target = uniform[request] * coop::reduce(coop::broadcasted, warp, weights);
  const auto sums = coop::inclusive_scan(warp, weights);
  int passed = 0;
  for (int index = 0; index < sums.size(); ++index) passed += sums[index] < target && weights[index] > 0 ? 1 : 0;
  passed = coop::reduce(coop::broadcasted, warp, passed);

  // Rounding may leave even the last sum short of the target.
  const int* choices = best_tokens + (request * most_k);
  if (warp.rank() == 0) tokens[request] = passed < most_k && choices[passed] >= 0 ? choices[passed] : choices[0];
}

/// Whether `uniform` falls in the token's share of the softmax of the best `k` logits.
bool is_fair_draw(const float* logits, int k, float uniform, int token) {
  std::vector<int> order(vocabulary);
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int each) { return logits[each]; });
  const auto weight_up_to = [&](auto end) {
    return std::accumulate(order.begin(), end, 0.0, [&](double sum, int each) { return sum + std::exp(logits[each]); });
  };
  const auto last = order.begin() + k;
  const auto found = std::find(order.begin(), last, token);
  const double target = uniform * weight_up_to(last);
  return found != last && weight_up_to(found) <= target * 1.0001 && target <= weight_up_to(found + 1) * 1.0001;
}

int main() {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;

  const std::vector ks{1, 5, 20, 40, 50, 50, 63, 64};
  const buffer<int> device_ks{ks};
  const buffer<float> logits{requests * vocabulary};
  const buffer<float> uniform{requests};
  const buffer<float> best_logits{requests * most_k};
  const buffer<int> best_tokens{requests * most_k};
  const buffer<int> tokens{requests};

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t step = nullptr;
  check(cudaStreamCreate(&stream), "create a stream");
  const coop::device gpu{stream};
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "begin a capture");
  coop::topk_pairs(gpu, logits, coop::indices, best_logits, best_tokens, coop::at_most(most_k, device_ks),
                   coop::rows(requests, vocabulary));
  draw<<<requests, 32, 0, stream>>>(best_logits.data(), best_tokens.data(), uniform.data(), tokens.data());
  check(cudaStreamEndCapture(stream, &graph), "end a capture");
  check(cudaGraphInstantiate(&step, graph), "instantiate a graph");

  std::mt19937 random;
  const auto refill = [&](const buffer<float>& target, auto distribution) {
    std::vector<float> numbers(target.size());
    std::ranges::generate(numbers, [&] { return distribution(random); });
    check(cudaMemcpy(target.data(), numbers.data(), numbers.size() * sizeof(float), cudaMemcpyDefault), "upload");
    return numbers;
  };
  bool is_right = true;
  for (int replay = 0; replay < 4; ++replay) {
    const auto all = refill(logits, std::normal_distribution<float>{0, 3});
    const auto numbers = refill(uniform, std::uniform_real_distribution<float>{});
    check(cudaGraphLaunch(step, stream), "replay a graph");
    gpu.sync();
    const auto drawn = tokens.to_host();
    for (int request = 0; request < requests; ++request)
      is_right = is_right && is_fair_draw(&all[request * vocabulary], ks[request], numbers[request], drawn[request]);
  }
  cudaGraphExecDestroy(step);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  std::puts(is_right ? "every token was drawn from its request's best" : "wrong tokens");
  return is_right ? 0 : 1;
}
