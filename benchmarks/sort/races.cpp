// Every sort that was entered, on every input.
#include <format>
#include <map>
#include <utility>

#include "../race.hpp"
#include "arena.hpp"

namespace bench {
namespace {

struct contest {
  sort_case contested;
  std::vector<contender> entrants;
};

std::string name_of(const sort_case& contested) {
  constexpr std::string_view keys[] = {"u32", "f32", "u64", "struct16"};
  std::string name =
      std::format("{}x{}/{}", contested.group_threads, contested.items, keys[std::to_underlying(contested.key)]);
  if (contested.pairs) name += "+pairs";
  if (contested.bits != 0) name += std::format("+bits{}", contested.bits);
  if (contested.k != 0) name += std::format("+k{}", contested.k);
  if (contested.opaque) name += "+opaque";
  if (contested.stable) name += "+stable";
  if (contested.unordered) name += "+unordered";
  if (contested.partial) name += "+partial";
  return name;
}

std::map<std::string, contest>& contests() {
  static std::map<std::string, contest> by_name;
  return by_name;
}

struct input {
  std::string name;
  setting how;
  distribution shape;
  column counts_toward;
};

std::vector<input> all_inputs() {
  std::vector<input> inputs{{"registers", setting::registers, distribution::uniform, column::target},
                            {"memory", setting::memory, distribution::uniform, column::memory},
                            {"latency", setting::latency, distribution::uniform, column::latency}};
  for (std::size_t index = 0; index < distribution_names.size(); ++index) {
    inputs.push_back(
        {std::string{distribution_names[index]}, setting::cached, static_cast<distribution>(index), column::inputs});
  }
  return inputs;
}

std::size_t item_bytes(const sort_case& contested) {
  return (contested.key == key_kind::record ? 16 : contested.key == key_kind::u64 ? 8 : 4) + (contested.pairs ? 4 : 0);
}

}  // namespace

void enter(const sort_case& contested, const contender& entrant) {
  contest& held = contests()[std::string{contested.row} + name_of(contested)];
  held.contested = contested;
  held.entrants.push_back(entrant);
}

std::vector<race> sort_races() {
  static arena gpu;
  std::vector<race> races;
  for (const auto& [name, held] : contests()) {
    for (const input& given : all_inputs()) {
      race& next =
          races.emplace_back(std::string{held.contested.row}, name_of(held.contested), given.name, given.counts_toward,
                             given.how == setting::memory ? 2 * reported_items * item_bytes(held.contested) : 0,
                             [contested = held.contested, shape = given.shape] { gpu.prepare(contested, shape); });
      for (const contender& entrant : held.entrants) {
        next.runners.push_back({entrant.name, [&] { return gpu.is_correct(entrant); },
                                [&, how = given.how] { return gpu.time(entrant, how); }});
      }
    }
  }
  return races;
}

}  // namespace bench
