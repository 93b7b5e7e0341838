// Times every candidate, and prints a selector for the best.
#include <cmath>
#include <iostream>
#include <map>

#include <coop/testing.cuh>

#include "../device_sort/trial.hpp"
#include "candidates.hpp"

namespace bench::tune {
namespace {

/// The geometric mean over small and large inputs, even and skewed.
double microseconds_of(entry sort) {
  double log_sum = 0;
  int trials = 0;
  for (const int power : {20, 24, 28}) {
    for (const distribution shape : {distribution::uniform, distribution::hashed_zipf}) {
      const trial held{workloads[workload_index], std::int64_t{1} << power, shape};
      if (!held.fits_gpu()) continue;
      held.prepare();
      if (!held.is_correct(sort)) throw coop::error{"a candidate gave a wrong result"};
      log_sum += std::log(std::min({held.seconds(sort), held.seconds(sort), held.seconds(sort)}) * 1e6);
      ++trials;
    }
  }
  return std::exp(log_sum / trials);
}

void print_selector(const policy& best, coop::architecture arch) {
  const char* name = tuned_workload::sort == family::merge ? "merge_sort_policy" : "radix_sort_policy";
  std::cout << "template <class Key, class Value = coop::no_value>\n"
            << "constexpr auto tuned = [](coop::architecture arch) {\n"
            << "  if (arch != coop::architecture{" << static_cast<int>(arch) << "}) return coop::default_" << name
            << "<Key, Value>(arch);\n"
            << "  return coop::" << name << best << ";\n};\n";
}

void run() {
  if (!coop::testing::can_launch()) throw coop::error{"tuning needs a GPU, and there is none"};
  const coop::architecture arch = coop::hardware::loaded_architecture<coop::hardware::compiled_architectures>();
  const double untuned = microseconds_of(entries[TUNE_CANDIDATES]);
  std::cerr << "default: " << untuned << " us\n";

  // A smaller gain may be noise.
  const double to_beat = 0.99 * untuned;
  std::map<stage, std::pair<double, int>> winners;
  for (int index = 0; index < TUNE_CANDIDATES; ++index) {
    if (policy_at(index, arch) == default_policy(arch)) continue;
    const double time = microseconds_of(entries[index]);
    std::cerr << '[' << index + 1 << '/' << TUNE_CANDIDATES << "] " << time << " us for " << policy_at(index, arch)
              << '\n';
    if (time > to_beat) continue;
    auto& winner = winners.try_emplace(candidates[index].changes, time, index).first->second;
    winner = std::min(winner, {time, index});
  }

  policy best = default_policy(arch);
  for (const auto& [changes, winner] : winners) candidates[winner.second].apply(best);
  print_selector(best, arch);
}

}  // namespace
}  // namespace bench::tune

int main() {
  try {
    bench::tune::run();
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
