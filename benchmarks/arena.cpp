#include "arena.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <ranges>

namespace bench {
namespace {

using coop::hardware::check;

constexpr std::size_t pool_keys = std::size_t{1} << 17U;
constexpr std::size_t memory_keys = std::size_t{1} << 25U;
constexpr std::size_t register_keys = std::size_t{1} << 26U;
constexpr std::size_t flush_bytes = std::size_t{128} << 20U;
constexpr int latency_rounds = 64;

/// Where the item at a blocked position lies in memory.
std::size_t striped(const sort_case& contested, std::size_t position) {
  const std::size_t in_block = position % contested.block_items();
  return position - in_block + (in_block % contested.items * contested.block_threads()) + (in_block / contested.items);
}

/// Copies `pool` to `memory`, repeated until there are `count` items.
template <class T>
void upload(void* memory, const std::vector<T>& pool, std::size_t count) {
  check(cudaMemcpy(memory, pool.data(), pool.size() * sizeof(T), cudaMemcpyDefault), "upload");
  for (std::size_t filled = pool.size(); filled < count; filled *= 2) {
    check(cudaMemcpy(static_cast<T*>(memory) + filled, memory, std::min(filled, count - filled) * sizeof(T),
                     cudaMemcpyDefault),
          "repeat the input");
  }
}

template <class T>
std::vector<T> download(const void* memory, std::size_t count) {
  std::vector<T> items(count);
  check(cudaMemcpy(items.data(), memory, count * sizeof(T), cudaMemcpyDefault), "download");
  return items;
}

template <class T>
bool same_bits(const T& left, const T& right) {
  return std::bit_cast<std::array<char, sizeof(T)>>(left) == std::bit_cast<std::array<char, sizeof(T)>>(right);
}

}  // namespace

std::size_t key_bytes(key_kind key) { return key == key_kind::record ? 16 : key == key_kind::u64 ? 8 : 4; }

arena::arena()
    : keys_in_{memory_keys * sizeof(record)},
      keys_out_{memory_keys * sizeof(record)},
      values_in_{memory_keys},
      values_out_{memory_keys} {
  check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, 0), "query the GPU");
  std::vector<double> copies(5);
  for (double& seconds : copies) {
    seconds = time_on_device(
        [&] { check(cudaMemcpyAsync(keys_out_.data(), keys_in_.data(), keys_in_.size(), cudaMemcpyDefault), "copy"); });
  }
  seconds_per_byte_ = std::ranges::min(copies) / static_cast<double>(2 * keys_in_.size());
}

void arena::prepare(const sort_case& contested, distribution shape) {
  case_ = contested;
  pool_blocks_ = pool_keys / contested.block_items();
  switch (contested.key) {
    case key_kind::u32:
      prepare_keys<std::uint32_t>(shape);
      break;
    case key_kind::f32:
      prepare_keys<float>(shape);
      break;
    case key_kind::u64:
      prepare_keys<std::uint64_t>(shape);
      break;
    case key_kind::record:
      prepare_keys<record>(shape);
      break;
  }
}

template <class Key>
void arena::prepare_keys(distribution shape) {
  const std::size_t count = std::size_t{pool_blocks_} * case_.block_items();
  const std::vector<Key> keys = make_keys<Key>(shape, count, case_.tile_items());

  // Each value is its key's position.
  std::vector<std::uint32_t> places(count);
  std::vector<Key> striped_keys(count);
  std::vector<std::uint32_t> striped_values(count);
  for (std::uint32_t position = 0; position < count; ++position) {
    places[position] = striped(case_, position);
    striped_keys[places[position]] = keys[position];
    striped_values[places[position]] = position;
  }
  upload(keys_in_.data(), striped_keys, memory_keys);
  upload(values_in_.data(), striped_values, memory_keys);

  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (auto tile = order.begin(); tile != order.end(); tile += case_.tile_items()) {
    std::ranges::stable_sort(tile, tile + case_.valid_items(), {}, [&](auto from) { return number_in(keys[from]); });
  }

  output_is_sorted_ = [=, this] {
    const auto keys_out = download<Key>(keys_out_.data(), count);
    const auto values_out = download<std::uint32_t>(values_out_.data(), case_.pairs ? count : 0);
    const std::uint32_t tile = case_.tile_items();
    std::vector<bool> seen(count);
    return std::ranges::all_of(std::views::iota(std::size_t{0}, count), [&](std::size_t position) {
      if (position % tile >= static_cast<std::size_t>(case_.valid_items())) return true;
      const Key& key = keys_out[places[position]];
      if (!case_.pairs) return same_bits(key, keys[order[position]]);
      const std::uint32_t from = values_out[places[position]];
      if (from / tile != position / tile || seen[from] || (case_.stable && from != order[position])) return false;
      seen[from] = true;
      return same_bits(key, keys[order[position]]) && same_bits(key, keys[from]);
    });
  };
}

bool arena::is_correct(const contender& entrant) const {
  check(cudaFuncSetAttribute(reinterpret_cast<const void*>(entrant.kernel), cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(entrant.shared_bytes)),
        "give a kernel its shared memory");
  check(cudaMemset(keys_out_.data(), 0xFF, pool_keys * sizeof(record)), "poison the output");
  check(cudaMemset(values_out_.data(), 0xFF, pool_keys * sizeof(std::uint32_t)), "poison the output");
  launch(entrant, pool_blocks_, pool_blocks_, 1, false);
  return output_is_sorted_();
}

double arena::time(const contender& entrant, setting how) const {
  if (how == setting::latency) {
    return time_on_device([&] { launch(entrant, 1, 1, latency_rounds, false); }) / latency_rounds;
  }
  const std::size_t block_items = case_.block_items();
  unsigned blocks = memory_keys / block_items;
  int rounds = 1;
  if (how == setting::memory) {
    check(cudaMemsetAsync(keys_out_.end() - flush_bytes, 0, flush_bytes), "flush the cache");
  } else {
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, reinterpret_cast<const void*>(entrant.kernel),
                                                        case_.block_threads(), entrant.shared_bytes),
          "find a kernel's occupancy");
    blocks = resident * multiprocessors_;
    rounds = static_cast<int>(register_keys / (blocks * block_items));
  }
  const unsigned input_blocks = how == setting::memory ? blocks : pool_blocks_;
  const double seconds = time_on_device([&] { launch(entrant, blocks, input_blocks, rounds, how == setting::cached); });
  return seconds * reported_keys / static_cast<double>(blocks * block_items * rounds);
}

void arena::launch(const contender& entrant, unsigned blocks, unsigned input_blocks, int rounds, bool reloads) const {
  kernel_arguments arguments{keys_in_.data(), values_in_.data(), keys_out_.data(),   values_out_.data(), input_blocks,
                             rounds,          reloads ? 1 : 0,   case_.valid_items()};
  void* addresses[] = {&arguments};
  check(cudaLaunchKernel(reinterpret_cast<const void*>(entrant.kernel), blocks, case_.block_threads(), addresses,
                         entrant.shared_bytes, nullptr),
        "launch a kernel");
}

double arena::time_on_device(const std::function<void()>& enqueue) {
  cudaEvent_t events[2]{};
  for (cudaEvent_t& event : events) check(cudaEventCreate(&event), "create an event");
  check(cudaEventRecord(events[0]), "record an event");
  enqueue();
  check(cudaEventRecord(events[1]), "record an event");
  check(cudaEventSynchronize(events[1]), "finish a kernel");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, events[0], events[1]), "read a time");
  for (cudaEvent_t event : events) check(cudaEventDestroy(event), "destroy an event");
  return milliseconds * 1e-3;
}

}  // namespace bench
