// Every collective that was entered, in each setting, checked against the standard library.
#include <algorithm>
#include <cstdint>
#include <format>
#include <map>
#include <numeric>
#include <random>
#include <span>
#include <utility>

#include "../gpu.hpp"
#include "../race.hpp"
#include "contest.hpp"

namespace bench {
namespace collectives {
namespace {

constexpr std::size_t pool_items = std::size_t{1} << 20U;
constexpr std::size_t memory_items = std::size_t{1} << 26U;
constexpr unsigned checked_blocks = 8;

std::map<int, std::map<std::string, kernel>>& entries() {
  static std::map<int, std::map<std::string, kernel>> by_case;
  return by_case;
}

std::string name_of(const collective_case& contested) {
  constexpr std::string_view tasks[] = {"any_of",        "sum",           "broadcast_sum", "opaque_reduce",
                                        "inclusive_sum", "exclusive_sum", "opaque_scan",   "load",
                                        "store",         "to_striped",    "to_blocked",    "scatter"};
  constexpr std::string_view types[] = {"u32", "f32", "u64"};
  return std::format("{}/{}x{}/{}", tasks[std::to_underlying(contested.work)], contested.group_threads, contested.items,
                     types[std::to_underlying(contested.type)]);
}

/// Does the case's work on one blocked tile.
template <class T>
void apply(const collective_case& contested, std::span<T> tile) {
  const std::vector<T> given(tile.begin(), tile.end());
  const auto greater_of = [](T left, T right) { return std::max(left, right); };
  const auto striped = [&](int position) {
    return (position % contested.group_threads * contested.items) + (position / contested.group_threads);
  };
  const T sum = std::accumulate(given.begin(), given.end(), T{0});
  const bool any = std::ranges::any_of(given, [](T item) { return static_cast<int>(item) == 7; });
  if (contested.work == task::sum) tile[0] = sum;
  if (contested.work == task::opaque_reduce) tile[0] = std::ranges::max(given);
  if (contested.work == task::inclusive_sum) std::inclusive_scan(given.begin(), given.end(), tile.begin());
  if (contested.work == task::exclusive_sum) std::exclusive_scan(given.begin(), given.end(), tile.begin(), T{0});
  if (contested.work == task::opaque_scan) std::inclusive_scan(given.begin(), given.end(), tile.begin(), greater_of);
  for (int position = 0; position < contested.tile_items(); ++position) {
    if (contested.work == task::any_of && any) ++tile[position];
    if (contested.work == task::broadcast_sum) tile[position] = sum;
    if (contested.work == task::to_striped) tile[striped(position)] = given[position];
    if (contested.work == task::to_blocked) tile[position] = given[striped(position)];
    if (contested.work == task::scatter) tile[striped(scattered(position, contested.tile_items()))] = given[position];
  }
}

void launch(const collective_case& contested, kernel entry, unsigned blocks, kernel_arguments arguments) {
  void* addresses[] = {&arguments};
  check(
      cudaLaunchKernel(reinterpret_cast<const void*>(entry), blocks, contested.block_threads(), addresses, 0, nullptr),
      "launch a kernel");
}

template <class T>
bool is_correct(const collective_case& contested, kernel entry) {
  // Small whole numbers add up exactly, in any order.
  std::mt19937 random;
  std::vector<T> items(std::size_t{checked_blocks} * contested.block_items());
  std::ranges::generate(items, [&] { return static_cast<T>(random() % 256); });
  const auto in_memory = [&](bool is_blocked) {
    std::vector<T> placed = items;
    for (std::size_t position = 0; position < items.size() && !is_blocked; ++position) {
      placed[striped_place(position, contested.block_threads(), contested.items)] = items[position];
    }
    return placed;
  };
  upload(input_memory(), in_memory(contested.work == task::load), items.size());
  check(cudaMemset(output_memory(), 0xFF, items.size() * sizeof(T)), "poison the output");
  launch(contested, entry, checked_blocks,
         {input_memory(), output_memory(), checked_blocks, 1, contested.work != task::load,
          contested.work != task::store});
  for (auto tile = items.begin(); tile != items.end(); tile += contested.tile_items()) {
    apply(contested, std::span{tile, tile + contested.tile_items()});
  }
  return download<T>(output_memory(), items.size()) == in_memory(contested.work == task::store);
}

double time(const collective_case& contested, kernel entry, column setting) {
  const std::size_t block_items = contested.block_items();
  const bool from_memory = setting == column::memory;
  const bool transfers = contested.work == task::load || contested.work == task::store;
  const unsigned blocks = from_memory ? memory_items / block_items
                          : setting == column::latency
                              ? 1
                              : blocks_to_fill(reinterpret_cast<const void*>(entry), contested.block_threads(), 0);
  const int rounds = from_memory ? 1 : 1024;
  const auto tiles = static_cast<unsigned>((from_memory ? memory_items : pool_items) / block_items);
  flush_cache();
  const double seconds = time_on_device([&] {
    launch(contested, entry, blocks, {input_memory(), output_memory(), tiles, rounds, !transfers, !transfers});
  });
  return setting == column::latency ? seconds / rounds
                                    : seconds * reported_items / static_cast<double>(blocks * block_items * rounds);
}

const char* input_name(column setting, bool transfers) {
  if (setting == column::target) return transfers ? "cached" : "registers";
  return setting == column::memory ? "memory" : "latency";
}

}  // namespace

void enter(int case_index, const std::string& name, kernel entry) { entries()[case_index][name] = entry; }

}  // namespace collectives

std::vector<race> collective_races() {
  using namespace collectives;
  std::vector<race> races;
  for (const auto& [index, entrants] : entries()) {
    const collective_case contested = case_at(index);
    const bool transfers = contested.work == task::load || contested.work == task::store;
    const std::size_t bytes = reported_items * (contested.type == number::u64 ? 8 : 4) * (transfers ? 1 : 2);
    constexpr std::array checks{is_correct<std::uint32_t>, is_correct<float>, is_correct<std::uint64_t>};
    const auto is_right = checks[std::to_underlying(contested.type)];
    for (const column setting : {column::target, column::memory, column::latency}) {
      race& next = races.emplace_back("group.collectives", name_of(contested), input_name(setting, transfers), setting,
                                      setting == column::memory ? bytes : 0, [] {});
      for (const auto& entrant : entrants) {
        const kernel entry = entrant.second;
        next.runners.push_back({entrant.first, [=] { return is_right(contested, entry); },
                                [=] { return time(contested, entry, setting); }});
      }
    }
  }
  return races;
}

}  // namespace bench
