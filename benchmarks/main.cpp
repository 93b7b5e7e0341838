// Registers every runner of every race with Google Benchmark, and reports the medians.
#include <format>
#include <fstream>
#include <iostream>
#include <map>
#include <print>
#include <span>
#include <utility>

#include <benchmark/benchmark.h>

#include "gpu.hpp"
#include "report.hpp"

namespace bench {
namespace {

constexpr int repetitions = 3;

/// Runs the benchmarks that it registers, and collects their medians.
class session : public benchmark::BenchmarkReporter {
 public:
  void add(const race& held) {
    results_.push_back({held.row, held.name, held.input, held.counts_toward, floor_for(held.least_bytes) * 1e6, {}});
    for (const runner& entrant : held.runners) {
      const auto name = std::format("{}/{}/{}/{}", held.row, held.name, held.input, entrant.name);
      slots_[name] = {results_.size() - 1, &entrant};
      benchmark::RegisterBenchmark(name, [&](benchmark::State& state) { measure(state, held, entrant); })
          ->UseManualTime()
          ->Iterations(1)
          ->Repetitions(repetitions)
          ->Unit(benchmark::kMicrosecond);
    }
  }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name != "median") continue;
      const auto& [index, entrant] = slots_.at(run.run_name.function_name);
      results_[index].median_us[entrant->name] = run.GetAdjustedRealTime();
      std::println("{:<80} {:>10.2f} us{}", run.run_name.function_name, run.GetAdjustedRealTime(),
                   entrant->scratch_share ? std::format(", scratch {:.3f} of the data", entrant->scratch_share()) : "");
    }
  }

  [[nodiscard]] bool has_failures() const { return has_failures_; }
  [[nodiscard]] const std::vector<result>& results() const { return results_; }

 private:
  void measure(benchmark::State& state, const race& held, const runner& entrant) {
    if (std::exchange(prepared_, &held) != &held) held.prepare();
    if (std::exchange(warmed_, &entrant) != &entrant) is_sound_ = warm_up(state.name(), entrant);
    if (!is_sound_) {
      state.SkipWithError("failed");
      return;
    }
    while (state.KeepRunning()) state.SetIterationTime(entrant.seconds());
  }

  /// One contender's failure should not cost the results of the others.
  bool warm_up(const std::string& name, const runner& entrant) {
    try {
      if (!entrant.is_correct()) throw coop::error{"the result is wrong"};
      entrant.seconds();
      return true;
    } catch (const coop::error& failure) {
      std::println(std::cerr, "{} failed: {}", name, failure.what());
      has_failures_ = true;
      return false;
    }
  }

  bool is_sound_ = false;
  bool has_failures_ = false;
  std::vector<result> results_;
  std::map<std::string, std::pair<std::size_t, const runner*>> slots_;
  const race* prepared_ = nullptr;
  const runner* warmed_ = nullptr;
};

int run(std::span<char*> arguments) {
  std::map<std::string, std::string> flags{{"--filter", "."}, {"--csv", ""}, {"--graph", ""}, {"--logits", ""}};
  for (std::size_t index = 1; index < arguments.size(); index += 2) {
    if (!flags.contains(arguments[index]) || index + 1 == arguments.size()) {
      throw coop::error{"usage: bench [--filter REGEX] [--csv FILE] [--graph EDGES] [--logits FILE]"};
    }
    flags[arguments[index]] = arguments[index + 1];
  }
  if (!coop::testing::can_launch()) throw coop::error{"the benchmark needs a GPU, and there is none"};
  std::ofstream csv;
  if (!flags["--csv"].empty()) csv.open(flags["--csv"]);
  if (!csv) throw coop::error{"cannot write " + flags["--csv"]};

  session timing;
  const std::vector<race> families[] = {sort_races(),
                                        collective_races(),
                                        search_races(),
                                        device_sort_races(),
                                        segmented_races(flags["--graph"]),
                                        topk_races(flags["--logits"])};
  for (const auto& races : families) {
    for (const race& held : races) timing.add(held);
  }
  if (benchmark::RunSpecifiedBenchmarks(&timing, flags["--filter"]) == 0) return 1;
  if (csv.is_open()) write_csv(csv, timing.results());
  write_summary(std::cout, timing.results());
  return timing.has_failures() ? 1 : 0;
}

}  // namespace

}  // namespace bench

int main(int count, char** arguments) {
  try {
    return bench::run({arguments, static_cast<std::size_t>(count)});
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
