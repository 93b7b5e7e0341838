#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <string_view>

namespace bench {
namespace {

struct target {
  std::string_view row;
  double must;
  double goal;
};

constexpr target targets[] = {{"warp.sort.keys", 3.0, 4.5},
                              {"warp.sort.pairs", 2.2, 4.0},
                              {"block.sort.keys", 1.6, 2.2},
                              {"block.sort.pairs", 1.3, 2.0},
                              {"group.sort.general", 1.3, 2.0}};

struct comparison {
  double coop_us;
  std::string peer;
  double peer_us;

  [[nodiscard]] double ratio() const { return peer_us / coop_us; }
};

/// coop against its fastest peer, unless a filter left out either.
std::optional<comparison> compare(const result& timed) {
  std::optional<comparison> best;
  if (!timed.median_us.contains("coop")) return best;
  for (const auto& [name, time] : timed.median_us) {
    if (!name.starts_with("coop") && (!best || time < best->peer_us)) best = {timed.median_us.at("coop"), name, time};
  }
  return best;
}

struct geometric_mean {
  double log_sum = 0;
  int count = 0;
  double least = INFINITY;
  std::string least_name;

  void add(double ratio, const result& timed) {
    log_sum += std::log(ratio);
    ++count;
    if (ratio < least) least_name = timed.name + "/" + timed.input;
    least = std::min(least, ratio);
  }

  [[nodiscard]] std::string text() const { return count == 0 ? "-" : std::format("{:.2f}", std::exp(log_sum / count)); }
};

}  // namespace

void write_csv(std::ostream& out, const std::vector<result>& results) {
  out << "row,case,coop_us,peer,peer_us,floor_us\n";
  for (const result& timed : results) {
    if (const auto pair = compare(timed)) {
      out << std::format("{},{}/{},{:.3f},{},{:.3f},{:.3f}\n", timed.row, timed.name, timed.input, pair->coop_us,
                         pair->peer, pair->peer_us, timed.floor_us);
    }
  }
}

void write_summary(std::ostream& out, const std::vector<result>& results) {
  static constexpr std::string_view line = "{:<19} {:>5} {:>5} {:>9} {:>6} {:>6} {:>7} {:>6}  {}\n";
  out << "\nThe fastest peer's time over coop's, as geometric means. `module` is nvcc's time over clang's.\n"
      << std::format(line, "row", "must", "goal", "registers", "inputs", "memory", "latency", "module", "worst case");
  for (const target& aim : targets) {
    std::map<std::string, geometric_mean> means;
    for (const result& timed : results) {
      const auto pair = compare(timed);
      if (timed.row != aim.row || !pair) continue;
      const bool has_own_column = timed.input == "registers" || timed.input == "memory" || timed.input == "latency";
      means[has_own_column ? timed.input : "inputs"].add(pair->ratio(), timed);
      means["all"].add(pair->ratio(), timed);
      if (timed.input == "registers" && timed.median_us.contains("coop_module")) {
        means["module"].add(pair->coop_us / timed.median_us.at("coop_module"), timed);
      }
    }
    if (means.empty()) continue;
    out << std::format(line, aim.row, aim.must, aim.goal, means["registers"].text(), means["inputs"].text(),
                       means["memory"].text(), means["latency"].text(), means["module"].text(),
                       std::format("{:.2f} {}", means["all"].least, means["all"].least_name));
  }
}

}  // namespace bench
