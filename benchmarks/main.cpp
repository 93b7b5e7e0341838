// Registers every contender on every case and input with Google Benchmark, and reports the medians.
#include <format>
#include <fstream>
#include <iostream>
#include <map>
#include <span>

#include <benchmark/benchmark.h>

#include "arena.hpp"
#include "report.hpp"

namespace bench {
namespace {

constexpr int repetitions = 3;

struct contest {
  sort_case contested;
  std::vector<contender> entrants;
};

std::string name_of(const sort_case& contested) {
  constexpr std::string_view keys[] = {"u32", "f32", "u64", "struct16"};
  return std::format("{}x{}/{}{}{}{}{}", contested.group_threads, contested.items,
                     keys[static_cast<int>(contested.key)], contested.pairs ? "+pairs" : "",
                     contested.opaque ? "+opaque" : "", contested.stable ? "+stable" : "",
                     contested.partial ? "+partial" : "");
}

std::map<std::string, contest>& contests() {
  static std::map<std::string, contest> by_name;
  return by_name;
}

struct input {
  std::string name;
  setting how;
  distribution shape;
};

std::vector<input> all_inputs() {
  std::vector<input> inputs{{"registers", setting::registers, distribution::uniform},
                            {"memory", setting::memory, distribution::uniform},
                            {"latency", setting::latency, distribution::uniform}};
  for (std::size_t index = 0; index < distribution_names.size(); ++index) {
    inputs.push_back({std::string{distribution_names[index]}, setting::cached, static_cast<distribution>(index)});
  }
  return inputs;
}

/// Runs the benchmarks that it registers, and collects their medians.
class session : public benchmark::BenchmarkReporter {
 public:
  void add(const contest& held, const input& given) {
    const sort_case& contested = held.contested;
    const std::size_t moved_bytes = 2 * reported_keys * (key_bytes(contested.key) + (contested.pairs ? 4 : 0));
    results_.push_back({std::string{contested.row},
                        name_of(contested),
                        given.name,
                        given.how == setting::memory ? gpu_.floor(moved_bytes) * 1e6 : 0,
                        {}});
    for (const contender& entrant : held.entrants) {
      const auto name = std::format("{}/{}/{}/{}", contested.row, name_of(contested), given.name, entrant.name);
      slots_[name] = {results_.size() - 1, entrant.name};
      benchmark::RegisterBenchmark(name, [&, given](benchmark::State& state) { measure(state, held, entrant, given); })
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
      results_[index].median_us[entrant] = run.GetAdjustedRealTime();
      std::cout << std::format("{:<80} {:>10.2f} us\n", run.run_name.function_name, run.GetAdjustedRealTime());
    }
  }

  [[nodiscard]] const std::vector<result>& results() const { return results_; }

 private:
  void measure(benchmark::State& state, const contest& held, const contender& entrant, const input& given) {
    if (std::pair{&held, given.shape} != prepared_) {
      gpu_.prepare(held.contested, given.shape);
      prepared_ = {&held, given.shape};
    }
    if (state.name() != warmed_) {
      if (!gpu_.is_correct(entrant)) throw coop::error{state.name() + " sorted wrongly"};
      static_cast<void>(gpu_.time(entrant, given.how));
      warmed_ = state.name();
    }
    while (state.KeepRunning()) state.SetIterationTime(gpu_.time(entrant, given.how));
  }

  arena gpu_;
  std::vector<result> results_;
  std::map<std::string, std::pair<std::size_t, std::string>> slots_;
  std::pair<const contest*, distribution> prepared_;
  std::string warmed_;
};

int run(std::span<char*> arguments) {
  std::map<std::string, std::string> flags{{"--filter", "."}, {"--csv", ""}};
  for (std::size_t index = 1; index < arguments.size(); index += 2) {
    if (!flags.contains(arguments[index]) || index + 1 == arguments.size()) {
      throw coop::error{"usage: bench [--filter REGEX] [--csv FILE]"};
    }
    flags[arguments[index]] = arguments[index + 1];
  }
  if (!coop::testing::can_launch()) throw coop::error{"the benchmark needs a GPU, and there is none"};
  std::ofstream csv;
  if (!flags["--csv"].empty()) csv.open(flags["--csv"]);
  if (!csv) throw coop::error{"cannot write " + flags["--csv"]};

  session timing;
  for (const auto& [name, held] : contests()) {
    for (const input& given : all_inputs()) timing.add(held, given);
  }
  if (benchmark::RunSpecifiedBenchmarks(&timing, flags["--filter"]) == 0) return 1;
  if (csv.is_open()) write_csv(csv, timing.results());
  write_summary(std::cout, timing.results());
  return 0;
}

}  // namespace

void enter(const sort_case& contested, const contender& entrant) {
  contest& held = contests()[std::string{contested.row} + name_of(contested)];
  held.contested = contested;
  held.entrants.push_back(entrant);
}

}  // namespace bench

int main(int count, char** arguments) {
  try {
    return bench::run({arguments, static_cast<std::size_t>(count)});
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
