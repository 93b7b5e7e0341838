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

constexpr target targets[] = {
    {"warp.sort.keys", 3.0, 4.5},    {"warp.sort.pairs", 2.2, 4.0},    {"block.sort.keys", 1.6, 2.2},
    {"block.sort.pairs", 1.3, 2.0},  {"group.sort.general", 1.3, 2.0}, {"group.collectives", 0.98, 1.3},
    {"block.radix_rank", 1.2, 2.0},  {"block.radix_sort", 1.4, 2.0},   {"group.topk", 1.4, 2.0},
    {"device.merge_sort", 1.6, 2.2}, {"device.radix_sort", 1.4, 2.0},  {"device.segmented", 4.0, 6.0},
    {"device.topk", 1.7, 2.2},       {"device.topk.rows", 1.5, 2.2},   {"device.any_of", 0.98, 1.2}};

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
    const bool is_peer = name != "coop" && !name.starts_with("coop_");
    if (is_peer && (!best || time < best->peer_us)) best = {timed.median_us.at("coop"), name, time};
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
      std::println(out, "{},{}/{},{:.3f},{},{:.3f},{:.3f}", timed.row, timed.name, timed.input, pair->coop_us,
                   pair->peer, pair->peer_us, timed.floor_us);
    }
  }
}

void write_summary(std::ostream& out, const std::vector<result>& results) {
  static constexpr std::string_view line = "{:<19} {:>5} {:>5} {:>6} {:>6} {:>6} {:>7} {:>6}  {}\n";
  out << "\nThe fastest peer's time over coop's, as geometric means. `module` is nvcc's time over clang's.\n";
  std::print(out, line, "row", "must", "goal", "ratio", "inputs", "memory", "latency", "module", "worst case");
  for (const target& aim : targets) {
    std::map<column, geometric_mean> means;
    geometric_mean all;
    geometric_mean module;
    for (const result& timed : results) {
      const auto pair = compare(timed);
      if (timed.row != aim.row || !pair) continue;
      means[timed.counts_toward].add(pair->ratio(), timed);
      all.add(pair->ratio(), timed);
      if (timed.counts_toward == column::target && timed.median_us.contains("coop_module")) {
        module.add(pair->coop_us / timed.median_us.at("coop_module"), timed);
      }
    }
    if (means.empty()) continue;
    std::print(out, line, aim.row, aim.must, aim.goal, means[column::target].text(), means[column::inputs].text(),
               means[column::memory].text(), means[column::latency].text(), module.text(),
               std::format("{:.2f} {}", all.least, all.least_name));
  }
}

}  // namespace bench
