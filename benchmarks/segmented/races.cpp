// The row device.segmented.
#include <fstream>
#include <map>
#include <memory>
#include <random>
#include <ranges>

#include "../../examples/demo/edge_list.hpp"
#include "../device_sort/trial.hpp"
#include "../gpu.hpp"
#include "../race.hpp"
#include "contest.hpp"

namespace bench {
namespace segmented {
namespace {

struct calls {
  entry whole;
  entry timed;
};

auto& entries() {
  static std::map<std::string, calls> all;
  return all;
}

/// The length of the segment with an index.
using lengths = std::function<int(std::size_t, std::mt19937_64&)>;

int up_to(int most, std::mt19937_64& random) { return 1 + static_cast<int>(random() % most); }

lengths degrees_in(const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  std::map<demo::vertex, int> degree_of;
  for (const demo::edge& each : demo::read_edges(file, path)) ++degree_of[each.source];
  if (degree_of.empty()) throw coop::error{"cannot read any edge from " + path};
  return [degrees = degree_of | std::views::values | std::ranges::to<std::vector>()](std::size_t index, auto&) {
    return degrees[index % degrees.size()];
  };
}

std::vector<std::pair<std::string, lengths>> layouts(const std::string& graph) {
  std::vector<std::pair<std::string, lengths>> all;
  for (const int length : {8, 32, 128, 512, 2048, 8192, 65536, 1 << 20, item_count}) {
    all.emplace_back(std::to_string(length), [=](std::size_t, auto&) { return length; });
  }
  for (const int most : {256, 4096}) {
    all.emplace_back("1_to_" + std::to_string(most), [=](std::size_t, auto& random) { return up_to(most, random); });
  }
  all.emplace_back("pareto", [](std::size_t, auto& random) {
    return static_cast<int>(std::min(4 * std::pow(1 - std::generate_canonical<double, 53>(random), -1 / 1.1), 0x1p20));
  });
  all.emplace_back("half_in_one",
                   [](std::size_t index, auto& random) { return index == 0 ? item_count / 2 : up_to(64, random); });
  if (!graph.empty()) all.emplace_back("graph", degrees_in(graph));
  return all;
}

std::uint32_t* segment_numbers() {
  static const coop::testing::buffer<std::uint32_t> numbers{item_count};
  return numbers.data();
}

void lay_out(const lengths& length_of) {
  static std::unique_ptr<coop::testing::buffer<int>> stored;
  std::mt19937_64 random;
  std::vector offsets{0};
  std::vector<std::uint32_t> segment_of;
  while (offsets.back() < item_count) {
    offsets.push_back(std::min(offsets.back() + length_of(offsets.size() - 1, random), item_count));
    segment_of.resize(offsets.back(), offsets.size() - 2);
  }
  stored = std::make_unique<coop::testing::buffer<int>>(offsets);
  upload(segment_numbers(), segment_of, item_count);
  current = {stored->data(), static_cast<int>(offsets.size()) - 1, segment_numbers()};
}

race race_on(const std::string& name, const lengths& length_of, bool pairs, distribution shape) {
  const device_sort::trial held{
      {device_sort::family::merge, device_sort::key_kind::u32, pairs, false}, item_count, shape, segment_numbers()};
  const auto prepare = [=] {
    lay_out(length_of);
    held.prepare();
  };
  race made{"device.segmented",
            name + "/" + name_of(held.work),
            std::string{distribution_names[static_cast<int>(shape)]},
            shape == distribution::uniform ? column::target : column::inputs,
            2 * held.data_bytes(),
            prepare,
            {}};
  for (const auto& entrant : entries()) {
    const calls sort = entrant.second;
    made.runners.push_back(
        {entrant.first, [=] { return held.is_correct(sort.whole); }, [=] { return held.seconds(sort.timed); }});
    if (!entrant.first.starts_with("coop")) continue;
    made.runners.back().scratch_share = [=] {
      return static_cast<double>(held.scratch_bytes(sort.whole)) / held.data_bytes();
    };
  }
  return made;
}

}  // namespace

void enter(const std::string& name, entry whole, entry timed) {
  entries()[name] = {whole, timed == nullptr ? whole : timed};
}

}  // namespace segmented

std::vector<race> segmented_races(const std::string& graph) {
  std::vector<race> races;
  for (const auto& [name, length_of] : segmented::layouts(graph)) {
    races.push_back(segmented::race_on(name, length_of, false, distribution::uniform));
    races.push_back(segmented::race_on(name, length_of, true, distribution::uniform));
    races.push_back(segmented::race_on(name, length_of, true, distribution::hashed_zipf));
  }
  return races;
}

}  // namespace bench
